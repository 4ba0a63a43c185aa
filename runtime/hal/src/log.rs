//! The log: a ring in RAM that the harness reads, and the emulators' TTY port.

use crate::host;
use crate::register::Register;
use core::fmt;

const TTY: Register<u8> = Register::at(0x2080);

/// Writes one formatted line to the log.
#[macro_export]
macro_rules! log {
    ($($argument:tt)*) => {
        $crate::log::line(format_args!($($argument)*))
    };
}

/// Writes bytes to the log as they are, adding no line end.
#[inline(never)]
pub fn write(bytes: &[u8]) {
    for &byte in bytes {
        host::log_byte(byte);
        TTY.write(byte);
    }
}

/// What [`log!`](crate::log!) calls: writes the text and a line end.
pub fn line(text: fmt::Arguments) {
    // Only a `Display` implementation can fail, and what it wrote until then is still of use.
    let _ = fmt::write(&mut Writer, text);
    write(b"\n");
}

/// The log, for `write!`.
pub struct Writer;

impl fmt::Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write(text.as_bytes());
        Ok(())
    }
}

/// Writes a line to the TTY port alone.
pub fn announce(text: fmt::Arguments) {
    struct Port;

    impl fmt::Write for Port {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.bytes().for_each(|byte| TTY.write(byte));
            Ok(())
        }
    }

    let _ =
        fmt::write(&mut Port, format_args!("{}{text}\n", greybox_console::host_link::tty::PREFIX));
}
