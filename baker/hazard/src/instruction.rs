//! As much of MIPS I as the scan needs.

#[derive(Clone, Copy)]
pub(crate) struct Instruction(pub(crate) u32);

pub(crate) const RETURN_ADDRESS: u32 = 31;

const SPECIAL: u32 = 0x00;
const BRANCH_ON_SIGN: u32 = 0x01;
const COP0: u32 = 0x10;
const COP2: u32 = 0x12;
const LWR: u32 = 0x26;
const LWC2: u32 = 0x32;
const SWC2: u32 = 0x3A;
const RFE: u32 = 0x4200_0010;

/// Where control goes after the delay slot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transfer {
    Jump(u32),
    Branch(u32),
    Call(u32),
    Return,
    IndirectJump,
    IndirectCall,
}

impl Instruction {
    fn opcode(self) -> u32 {
        self.0 >> 26
    }

    fn rs(self) -> u32 {
        self.0 >> 21 & 31
    }

    fn rt(self) -> u32 {
        self.0 >> 16 & 31
    }

    fn rd(self) -> u32 {
        self.0 >> 11 & 31
    }

    fn function(self) -> u32 {
        self.0 & 63
    }

    /// Whether this CPU has the instruction. It has no FPU and no TLB.
    #[inline]
    pub(crate) fn exists(self) -> bool {
        const fn span(first: u32, last: u32) -> u64 {
            (u64::MAX >> (63 - last)) & (u64::MAX << first)
        }
        // A bit for each that is valid whatever its operands. Nearly all code is made of these.
        const OPCODES: u64 = span(0x02, 0x0F)
            | span(0x20, 0x26)
            | span(0x28, 0x2B)
            | 1 << 0x2E
            | 1 << LWC2
            | 1 << SWC2;
        const FUNCTIONS: u64 = 1
            | span(0x03, 0x04)
            | span(0x07, 0x09)
            | span(0x0C, 0x0D)
            | span(0x10, 0x13)
            | span(0x18, 0x1B)
            | span(0x20, 0x27)
            | span(0x2A, 0x2B);
        let is_special = u64::from(self.opcode() == SPECIAL);
        if (OPCODES >> self.opcode() | FUNCTIONS >> self.function() & is_special) & 1 != 0 {
            return true;
        }
        match (self.opcode(), self.function()) {
            // Later CPUs use the spare bits of the right shifts to mean a rotation.
            (SPECIAL, 0x02) => self.rs() == 0,
            (SPECIAL, 0x06) => self.0 >> 6 & 31 == 0,
            (BRANCH_ON_SIGN, _) => matches!(self.rt(), 0 | 1 | 16 | 17),
            (COP0, _) => matches!(self.rs(), 0 | 4) || self.0 == RFE,
            (COP2, _) => matches!(self.rs(), 0 | 2 | 4 | 6 | 16..),
            _ => false,
        }
    }

    pub(crate) fn is_of_gte(self) -> bool {
        matches!(self.opcode(), COP2 | LWC2)
    }

    /// Whether this is `jr $ra`.
    pub(crate) fn is_return(self) -> bool {
        self.0 == RETURN_ADDRESS << 21 | 0x08
    }

    /// The register that this instruction fills one instruction late.
    pub(crate) fn delayed_result(self) -> Option<u32> {
        let delayed = match self.opcode() {
            0x20..=LWR => true,
            COP0 | COP2 => matches!(self.rs(), 0 | 2),
            _ => false,
        };
        Some(self.rt()).filter(|&register| delayed && register != 0)
    }

    /// Whether this instruction would see the old value of a register that is still being loaded.
    pub(crate) fn reads(self, register: u32) -> bool {
        let (rs, rt) = match self.opcode() {
            SPECIAL => match self.function() {
                0x00..=0x03 => (false, true),
                0x08 | 0x09 | 0x11 | 0x13 => (true, false),
                0x0C | 0x0D | 0x10 | 0x12 => (false, false),
                _ => (true, true),
            },
            0x02 | 0x03 | 0x0F => (false, false),
            0x04 | 0x05 | 0x28..=0x2E => (true, true),
            COP0 | COP2 => (false, matches!(self.rs(), 4 | 6)),
            // Includes `lwl` and `lwr`: they merge with a load in flight, so only their base counts.
            _ => (true, false),
        };
        rs && self.rs() == register || rt && self.rt() == register
    }

    pub(crate) fn moves_from_hi_or_lo(self) -> bool {
        self.opcode() == SPECIAL && matches!(self.function(), 0x10 | 0x12)
    }

    /// The register that a load, `mfhi` or `mflo` fills.
    pub(crate) fn late_result(self) -> Option<u32> {
        self.delayed_result().or(self.moves_from_hi_or_lo().then_some(self.rd()))
    }

    /// Whether this transfer leaves a return address.
    pub(crate) fn links(self) -> bool {
        matches!(
            (self.opcode(), self.function(), self.rt()),
            (0x03, ..) | (SPECIAL, 0x09, _) | (BRANCH_ON_SIGN, _, 16..)
        )
    }

    /// This branch, to `words` after its delay slot's address.
    pub(crate) fn skipping(self, words: u16) -> u32 {
        self.0 & 0xFFFF_0000 | u32::from(words)
    }

    /// `jr` through the register of this `jr` or `jalr`.
    pub(crate) fn as_plain_jump(self) -> u32 {
        self.rs() << 21 | 0x08
    }

    pub(crate) fn multiplies_or_divides(self) -> bool {
        self.opcode() == SPECIAL && matches!(self.function(), 0x18..=0x1B)
    }

    pub(crate) fn is_gte_command(self) -> bool {
        self.opcode() == COP2 && self.rs() >= 16
    }

    /// Whether the CPU stops here until the GTE's command has ended. Writes do not wait.
    pub(crate) fn waits_for_gte(self) -> bool {
        self.is_gte_command() || matches!((self.opcode(), self.rs()), (COP2, 0 | 2) | (SWC2, _))
    }

    /// Data registers are 0 to 31, and control registers 32 to 63.
    pub(crate) fn gte_register_written(self) -> Option<u32> {
        match (self.opcode(), self.rs()) {
            (COP2, 4) => Some(self.rd()),
            (COP2, 6) => Some(32 + self.rd()),
            (LWC2, _) => Some(self.rt()),
            _ => None,
        }
    }

    /// The low half of an address, if this could be the instruction that completes one.
    pub(crate) fn address_half(self) -> Option<u16> {
        const STACK_POINTER: u32 = 29;
        let adds = matches!(self.opcode(), 0x09 | 0x0D) && !matches!(self.rs(), 0 | STACK_POINTER);
        adds.then_some(self.0 as u16)
    }

    #[inline]
    pub(crate) fn transfer(self, address: u32) -> Option<Transfer> {
        // One test rules out most instructions: jumps through a register are functions 8 and 9.
        if (self.opcode().wrapping_sub(1) > 6) & (self.0 & 0xFC00_003E != 0x08) {
            return None;
        }
        let slot = address.wrapping_add(4);
        let near = slot.wrapping_add_signed(i32::from(self.0 as i16) * 4);
        let far = slot & 0xF000_0000 | (self.0 & 0x03FF_FFFF) << 2;
        Some(match (self.opcode(), self.function()) {
            (SPECIAL, 0x08) if self.rs() == RETURN_ADDRESS => Transfer::Return,
            (SPECIAL, 0x08) => Transfer::IndirectJump,
            (SPECIAL, 0x09) => Transfer::IndirectCall,
            (0x02, _) => Transfer::Jump(far),
            (0x03, _) => Transfer::Call(far),
            // The spellings of `b` and `bal`.
            (0x04, _) if self.rs() == self.rt() => Transfer::Jump(near),
            (BRANCH_ON_SIGN, _) if self.rs() == 0 && self.rt() == 1 => Transfer::Jump(near),
            (BRANCH_ON_SIGN, _) if self.rs() == 0 && self.rt() == 17 => Transfer::Call(near),
            (BRANCH_ON_SIGN | 0x04..=0x07, _) => Transfer::Branch(near),
            _ => return None,
        })
    }
}
