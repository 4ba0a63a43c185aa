//! The disc image, as readers other than the console see it.

use std::fs;

use greybox_baker::document::{Region, Settings};
use greybox_baker::output::{DiscListing, License};
use greybox_toolchain::debian::CD_INFO;

use crate::probe::{bake, scene, settings, small_game, try_assemble};

const RAW: usize = 2352;

#[test]
fn libcdio_lists_the_files_that_we_list() {
    // Enough scenes for a folder of two sectors, with names that collide when shortened.
    let scenes: Vec<_> = (0..45).map(|n| scene(&format!("long level {n}"), 500 + n)).collect();
    let titled = Settings { title: Some("Café 2".to_owned().into()), ..settings(Region::NtscU) };
    let game = bake(&titled, &scenes);
    let mut cd_info = CD_INFO.command().unwrap();
    cd_info.args(["--no-header", "--no-device-info", "--iso9660", "--cue-file"]);
    let output = cd_info.arg(game.path("cue")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).to_uppercase();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    for fact in ["XA", "ISO 9660", "PLAYSTATION", "CAF__2"] {
        assert!(text.contains(fact), "no {fact} in {text}");
    }

    let listing = DiscListing::read(&game.game.bin).unwrap();
    assert_eq!(listing.files.len(), 2 + scenes.len());
    assert_eq!(listing.boot_file().unwrap().path, "SLUS_000.00");
    for file in &listing.files {
        let name = file.path.rsplit('/').next();
        let lines: Vec<_> = text.lines().filter(|line| line.rsplit(' ').next() == name).collect();
        let [line] = lines[..] else { panic!("{file:?} is not listed once in {text}") };
        let words: Vec<_> = line.split([' ', ']']).collect();
        for number in [file.sector, file.bytes] {
            assert!(words.contains(&number.to_string().as_str()), "{file:?} against {line}");
        }
    }
    for (file, scene) in listing.files[2..].iter().zip(&scenes) {
        assert!(greybox_baker::output::unpack(&listing.contents(file)).unwrap() == scene.pack);
    }
}

/// Checks, by the definitions in ECMA-130, what the baker computes by other means.
fn check_sector(number: usize, sector: &[u8]) {
    assert_eq!(sector[..12], [&[0][..], &[255; 10], &[0]].concat());
    let time = number + 150;
    let header: String = sector[12..16].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(header, format!("{:02}{:02}{:02}02", time / 4500, time / 75 % 60, time % 75));
    assert_eq!(sector[16..20], sector[20..24]);
    let form_2 = sector[18] & 0x20 != 0;
    assert_eq!(form_2, (12..16).contains(&number));

    // The data with its EDC is a multiple of the EDC's polynomial.
    let covered = &sector[16..if form_2 { RAW } else { 2076 }];
    let remainder = covered.iter().fold(0_u32, |remainder, &byte| {
        (0..8).fold(remainder ^ u32::from(byte), |r, _| (r >> 1) ^ ((r & 1) * 0xD801_8001))
    });
    assert_eq!(remainder, 0, "the EDC of sector {number}");
    if form_2 {
        return;
    }

    // Both syndromes of every P and Q codeword are zero.
    let columns = (0..43).map(|n| (0..26).map(|m| 43 * m + n).collect::<Vec<_>>());
    let diagonals = (0..26)
        .map(|n| (0..43).map(|m| (44 * m + 43 * n) % 1118).chain([1118 + n, 1144 + n]).collect());
    for words in columns.chain(diagonals) {
        for half in 0..2 {
            let bytes = words.iter().map(|&w| if w < 2 { 0 } else { sector[12 + 2 * w + half] });
            let syndromes = bytes.map(u16::from).fold((0, 0), |(plain, weighted), byte| {
                (plain ^ byte, (weighted << 1) ^ ((weighted >> 7) * 0x11D) ^ byte)
            });
            assert_eq!(syndromes, (0, 0), "the ECC of sector {number}");
        }
    }
}

#[test]
fn every_sector_has_a_right_header_edc_and_ecc() {
    let image = bake(&settings(Region::NtscU), &[scene("main", 80_000)]).game.bin;
    assert_eq!(image.len() % RAW, 0);
    image.chunks(RAW).enumerate().for_each(|(number, sector)| check_sector(number, sector));
    let listing = DiscListing::read(&image).unwrap();
    let last = listing.files.last().unwrap();
    assert_eq!(listing.sectors - last.sector - last.bytes.div_ceil(2048), 150);
}

#[test]
fn the_boot_file_follows_the_region_and_the_serial() {
    for (region, serial, boot_file, warns) in [
        (Region::Pal, None, "SLES_000.00", false),
        (Region::NtscJ, Some("GBOX-12345"), "SLPS_123.45", false),
        (Region::NtscU, Some("scus_941.63"), "SCUS_941.63", false),
        (Region::NtscU, Some("SLES-00042"), "SLUS_000.42", true),
    ] {
        let serial = serial.map(|serial| serial.to_owned().into());
        let game = bake(&Settings { serial, ..settings(region) }, &[scene("main", 1)]);
        assert_eq!(DiscListing::read(&game.game.bin).unwrap().boot_file().unwrap().path, boot_file);
        assert_eq!(game.diagnostics.to_string().contains("another region"), warns);
    }
}

#[test]
fn executables_name_their_region_and_a_missing_licence_is_noted_where_consoles_check() {
    for (region, area, consoles) in [
        (Region::NtscU, "North America", None),
        (Region::NtscJ, "Japan", Some("Japanese consoles")),
        (Region::Pal, "Europe", Some("European consoles")),
    ] {
        let game = bake(&settings(region), &[scene("main", 1)]);
        let listing = DiscListing::read(&game.game.bin).unwrap();
        let text = format!("Sony Computer Entertainment Inc. for {area} area\0");
        for exe in
            [&listing.contents(listing.boot_file().unwrap()), game.game.exe.as_ref().unwrap()]
        {
            assert!(exe[0x4C..].starts_with(text.as_bytes()), "{area}");
        }
        let said = game.diagnostics.to_string();
        match consoles {
            Some(consoles) => {
                assert!(said.contains(consoles) && said.contains("--license"), "{said}")
            }
            None => assert_eq!(said, ""),
        }
    }
}

#[test]
fn licence_sectors_of_every_usual_size_give_the_same_disc() {
    let mut data: Vec<_> = (0..16).map(|n| vec![if n < 12 { n } else { 0 }; 2048]).collect();
    data[4][..20].copy_from_slice(b"   Licensed by Amer ");
    let file = tempfile::NamedTempFile::new().unwrap();
    let disc = |region| {
        let license = License::load(file.path()).unwrap();
        let (game, diagnostics) = try_assemble(&settings(region), &[scene("a", 1)], Some(&license));
        (game.unwrap().bin, diagnostics.to_string())
    };
    for (before, after, count) in [(0, 0, 12), (8, 280, 12), (24, 280, 12), (24, 280, 16)] {
        let framed = |data: &Vec<u8>| [&vec![0xEE; before][..], data, &vec![0xEE; after]].concat();
        fs::write(file.path(), data[..count].iter().flat_map(framed).collect::<Vec<_>>()).unwrap();
        let (image, warnings) = disc(Region::NtscU);
        assert_eq!(warnings, "");
        assert!(DiscListing::read(&image).unwrap().has_license);
        for (number, (sector, data)) in image.chunks(RAW).zip(&data).enumerate() {
            assert_eq!(sector[24..][..2048], data[..]);
            check_sector(number, sector);
        }
    }
    assert!(disc(Region::Pal).1.contains("another region"));
    fs::write(file.path(), "MIT License").unwrap();
    assert!(License::load(file.path()).unwrap_err().to_string().contains("12 or 16 sectors"));
}

#[test]
fn a_damaged_image_is_refused_or_listed_but_never_panics() {
    let mut image = small_game().game.bin;
    assert!(DiscListing::read(&image[..25 * RAW]).is_err());
    assert!(DiscListing::read(&image[..100]).is_err());
    let records = [16 * RAW + 24 + 0x9C, 22 * RAW + 24, 23 * RAW + 24];
    for at in records.into_iter().flat_map(|start| start..start + 300) {
        for value in [0, 1, 22, 255] {
            let good = std::mem::replace(&mut image[at], value);
            if let Ok(listing) = DiscListing::read(&image) {
                assert!(listing.files.iter().all(|file| file.sector <= listing.sectors));
            }
            image[at] = good;
        }
    }
}

#[test]
fn a_failed_write_spares_the_last_good_output() {
    let (game, folder) = (small_game().game, tempfile::tempdir().unwrap());
    let bin = game.path(folder.path(), "bin");
    fs::write(&bin, "old").unwrap();
    fs::write(game.path(folder.path(), "cue"), "old").unwrap();
    fs::create_dir(folder.path().join("report.html")).unwrap();
    assert!(game.write(folder.path()).is_err());
    assert_eq!(fs::read(bin).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn the_report_escapes_names() {
    let page = bake(&settings(Region::NtscU), &[scene("<b>&", 1)]).game.report_html;
    assert!(page.contains("&lt;b&gt;&amp;") && !page.contains("<b>"));
}
