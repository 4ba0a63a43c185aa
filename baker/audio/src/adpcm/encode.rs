//! Chooses each block by running the real decoder on the candidates.
//!
//! Rounding each sample to the nearest code ranks the filters and scales. The best few are then
//! searched with a beam, which finds where a worse code now leads to better predictions later.

use super::{BLOCK_SAMPLES, Block, FILTERS, History, LARGEST_SCALE};

type Samples = [i32; BLOCK_SAMPLES];

#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// For the SPU's short sounds.
    Clip,
    /// For minutes of XA.
    Music,
}

#[derive(Clone, Copy)]
pub(crate) struct Encoder {
    effort: Effort,
    history: History,
}

#[derive(Clone, Copy)]
struct Attempt {
    /// The sum of squares.
    error: f32,
    block: Block,
}

impl Encoder {
    pub(crate) fn new(effort: Effort) -> Self {
        Self { effort, history: History::default() }
    }

    /// Encodes what follows the samples so far. Silence fills the last block.
    pub(crate) fn encode(&mut self, samples: &[i16]) -> Vec<Block> {
        samples.chunks(BLOCK_SAMPLES).map(|chunk| self.block(chunk)).collect()
    }

    /// Encodes a round of a loop, aiming to end on the two samples that the decoder enters it with,
    /// so that every round comes out alike.
    pub(crate) fn encode_loop(&mut self, samples: &[i16]) -> Vec<Block> {
        let entry = [self.history.before as i16, self.history.last as i16];
        self.encode(&[&samples[..samples.len() - entry.len()], &entry].concat())
    }

    fn block(&mut self, chunk: &[i16]) -> Block {
        let samples = std::array::from_fn(|index| chunk.get(index).map_or(0, |&it| it.into()));
        let best = match self.effort {
            Effort::Clip => self.best::<8>(&samples, FILTERS.len(), 4),
            Effort::Music => self.best::<4>(&samples, FILTERS.len() - 1, 1),
        };
        self.history.decode(&best);
        best
    }

    fn best<const WIDTH: usize>(
        &self,
        samples: &Samples,
        filters: usize,
        finalists: usize,
    ) -> Block {
        let mut attempts =
            [[Attempt { error: f32::MAX, block: Block::default() }; 3]; FILTERS.len()];
        for (filter, attempts) in (0..).zip(&mut attempts[..filters]) {
            let roomy = self.roomy_scale(samples, filter).clamp(1, LARGEST_SCALE - 1);
            *attempts = self.nearest(samples, filter, [roomy - 1, roomy, roomy + 1]);
        }
        let attempts = attempts.as_flattened_mut();
        attempts.sort_by_key(|attempt| attempt.error.to_bits());
        let search = |best: Attempt, finalist: &Attempt| {
            self.search::<WIDTH>(samples, finalist.block, best.error).unwrap_or(best)
        };
        attempts[..finalists].iter().fold(attempts[0], search).block
    }

    /// The finest scale whose codes would reach every sample if nothing were rounded.
    fn roomy_scale(&self, samples: &Samples, filter: u8) -> u8 {
        let (mut history, mut widest) = (self.history, 0);
        for &sample in samples {
            widest = widest.max((sample - history.predict(filter)).abs());
            history = History { last: sample, before: history.last };
        }
        (0..LARGEST_SCALE).find(|scale| widest <= 8 << scale).unwrap_or(LARGEST_SCALE)
    }

    /// Each sample waits for the one before, so three scales together cost little more than one.
    fn nearest(&self, samples: &Samples, filter: u8, scales: [u8; 3]) -> [Attempt; 3] {
        let mut histories = [self.history; 3];
        let start =
            |scale| Attempt { error: 0.0, block: Block { filter, scale, ..Block::default() } };
        let mut attempts = scales.map(start);
        for (index, &sample) in samples.iter().enumerate() {
            for (Attempt { error, block }, history) in attempts.iter_mut().zip(&mut histories) {
                let (prediction, scale) = (history.predict(filter), block.scale);
                let code = ((sample - prediction + (1 << scale >> 1)) >> scale).clamp(-8, 7);
                *history = history.then(prediction + (code << scale));
                *error += squared(sample - history.last);
                block.codes[index] = code as i8;
            }
        }
        attempts
    }

    /// Tries the codes on both sides of each sample, and keeps the best `WIDTH` sequences.
    /// Gives up once none can get below the error `to_beat`.
    fn search<const WIDTH: usize>(
        &self,
        samples: &Samples,
        mut block: Block,
        to_beat: f32,
    ) -> Option<Attempt> {
        let mut errors = [f32::MAX; WIDTH];
        errors[0] = 0.0;
        let mut histories = [self.history; WIDTH];
        let mut trail = [[(0, 0); WIDTH]; BLOCK_SAMPLES];
        for (&sample, choices) in samples.iter().zip(&mut trail) {
            let mut steps = [[(0.0, 0, History::default()); WIDTH]; 2];
            let mut keys = [[0; WIDTH]; 2];
            for path in 0..WIDTH {
                let prediction = histories[path].predict(block.filter);
                let below = ((sample - prediction) >> block.scale).clamp(-8, 6);
                for side in 0..2 {
                    let code = below + side as i32;
                    let next = histories[path].then(prediction + (code << block.scale));
                    let error = errors[path] + squared(sample - next.last);
                    steps[side][path] = (error, code as i8, next);
                    // Positive floats sort as their bits do. The step's number breaks ties.
                    let key = error.to_bits() as usize & !(2 * WIDTH - 1) | (side * WIDTH + path);
                    keys[side][path] = key as i32;
                }
            }
            // Counting the smaller keys has no branch to mispredict, which sorting does.
            let (mut ranks, mut ranking) = ([[0; WIDTH]; 2], [[0; WIDTH]; 2]);
            for &other in keys.as_flattened() {
                for (rank, &key) in ranks.as_flattened_mut().iter_mut().zip(keys.as_flattened()) {
                    *rank += u32::from(other < key);
                }
            }
            for (step, &rank) in ranks.as_flattened().iter().enumerate() {
                ranking.as_flattened_mut()[rank as usize] = step;
            }
            for (path, &step) in ranking[0].iter().enumerate() {
                let code;
                (errors[path], code, histories[path]) = steps.as_flattened()[step];
                choices[path] = ((step % WIDTH) as u8, code);
            }
            if errors[0] >= to_beat {
                return None;
            }
        }
        let mut path = 0;
        for (code, choices) in block.codes.iter_mut().zip(&trail).rev() {
            (path, *code) = choices[usize::from(path)];
        }
        Some(Attempt { error: errors[0], block })
    }
}

fn squared(difference: i32) -> f32 {
    difference as f32 * difference as f32
}
