//! The command line.

use std::process::Command;

use clap::Parser;
use kickback::native::Flags;

fn run(arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kickback"));
    let output = command.args(arguments).env_remove("DISPLAY").output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn an_invite_link_names_the_server_and_the_room_in_either_flag() {
    let links = [
        " https://play.example/kick/r/abcd2345 ",
        "https://play.example/kick/r/ABCD2345.",
        "(https://play.example/kick/R/ABCD2345)",
        "https://play.example/kick/?room=ABCD2345",
    ];
    for (flag, link) in links.into_iter().flat_map(|link| [("--room", link), ("--server", link)]) {
        let launch = Flags::parse_from(["kickback", flag, link]).launch().unwrap();
        let invite = launch.server.unwrap().invite(&launch.room.unwrap());
        assert_eq!(invite, "https://play.example/kick/r/ABCD2345");
    }
}

#[test]
fn wrong_usage_gets_a_message_that_names_the_cause() {
    for (arguments, cause) in [
        (&["--mode", "fast"][..], "lockstep, rollback"),
        (&["--room", "ab"], "4 to 16"),
        (&["--spectate"], "--room"),
        (&["--colour"], "--colour"),
    ] {
        let (status, message) = run(arguments);
        assert!(status == Some(2) && message.contains(cause), "{status:?} {message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_says_so_and_names_the_headless_command() {
    let (status, message) = run(&[]);
    assert!(
        status == Some(1) && message.contains("no display") && message.contains("kickback-bot"),
        "{message}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn without_vulkan_or_a_keyboard_library_it_names_what_to_install() {
    // The loader stops at a damaged library, as it does where there is none.
    let libraries = tempfile::TempDir::new().unwrap();
    for name in ["libxkbcommon-x11.so.0", "libxkbcommon-x11.so", "libvulkan.so.1"] {
        std::fs::write(libraries.path().join(name), "").unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_kickback"));
    command.env_remove("DISPLAY").env("LD_LIBRARY_PATH", libraries.path());
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
    assert!(message.contains("libxkbcommon-x11-0"), "{message}");
}
