//! Boots the programs in `targets/console-tests`.

use emu_tests::{Error, Options, console_build, find_program, options};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::Settings;
use greybox_baker::link::{Runtime, Uses};
use greybox_baker::output::{self, BakedScene};
use greybox_emu::Session;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// Video frames; every program ends by itself long before.
const LIMIT: u32 = 10_000;
pub(crate) const RAW_SECTOR_BYTES: usize = 2352;
/// Where a raw sector's data starts.
pub(crate) const DATA_OFFSET: usize = 24;

pub(crate) struct Program {
    pub options: Options,
    elf: Vec<u8>,
    folder: TempDir,
    game: PathBuf,
}

impl Program {
    pub(crate) fn new(name: &str) -> Self {
        let elf = fs::read(console_build().program(name)).unwrap();
        let options = Options { program: Some(find_program(elf.clone())), ..options() };
        Self { options, elf, folder: TempDir::new().unwrap(), game: PathBuf::new() }
    }

    fn runtime(&self) -> Runtime<'_> {
        Runtime::read(&self.elf).unwrap()
    }

    pub(crate) fn scenario(line: &str) -> Self {
        Self::new("scenarios").with_data(format!("{line}\n"))
    }

    /// As an EXE, with `data` at the start of its arena.
    pub(crate) fn with_data(mut self, data: impl AsRef<[u8]>) -> Self {
        let resident = self.runtime().link(&Uses::default()).unwrap();
        let exe = output::Program::new(&resident).exe_with(data.as_ref()).unwrap();
        self.game = self.folder.path().join("test.exe");
        fs::write(&self.game, exe).unwrap();
        self
    }

    /// As a disc with one scene, whose pack is `pack`.
    pub(crate) fn on_disc(mut self, settings: Settings, pack: Vec<u8>) -> Self {
        let settings = Settings { name: "test".into(), ..settings };
        let report = emu_tests::json!({});
        let scenes = [BakedScene {
            name: "main".into(),
            ram_bytes: pack.len(),
            pack,
            report,
            ..BakedScene::default()
        }];
        let game = output::assemble(
            &self.runtime(),
            &settings,
            &scenes,
            Default::default(),
            &greybox_baker::Options::new(&self.elf),
            &mut Diagnostics::default(),
        );
        let game = game.unwrap();
        game.write(self.folder.path()).unwrap();
        self.game = game.path(self.folder.path(), "cue");
        self
    }

    /// Changes the raw image from the start of the first sector whose data begins with `start`.
    pub(crate) fn edit_disc(self, start: &[u8], edit: impl FnOnce(&mut [u8])) -> Self {
        let path = self.game.with_extension("bin");
        let mut image = fs::read(&path).unwrap();
        let mut sectors = image.chunks(RAW_SECTOR_BYTES);
        let sector = sectors.position(|sector| sector[DATA_OFFSET..].starts_with(start)).unwrap();
        edit(&mut image[sector * RAW_SECTOR_BYTES..]);
        fs::write(path, image).unwrap();
        self
    }

    pub(crate) fn boot(&self) -> Session {
        Session::boot(&self.game, &self.options).unwrap()
    }

    #[track_caller]
    pub(crate) fn log_until_quit(&self, status: i32) -> String {
        let mut session = self.boot();
        match session.run_until_quit(LIMIT) {
            Ok(actual) => assert_eq!(actual, status),
            Err(error) => panic!("{error}\nThe log:\n{}", session.log()),
        }
        session.log().into_owned()
    }

    #[track_caller]
    pub(crate) fn until_crash(&self) -> Crash {
        let mut session = self.boot();
        match session.run_until_quit(LIMIT) {
            Err(Error::Crash { message, backtrace }) => Crash { message, backtrace, session },
            other => panic!("no crash, but {other:?}\nThe log:\n{}", session.log()),
        }
    }
}

pub(crate) struct Crash {
    pub message: String,
    pub backtrace: Vec<String>,
    pub session: Session,
}

#[track_caller]
pub(crate) fn numbers<const N: usize>(log: &str) -> [u64; N] {
    let numbers: Vec<_> = log.split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}
