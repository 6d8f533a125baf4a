//! Invites as they come out of a chat, and text that would hide or disturb what is around it.

use kickback_protocol::{Name, RoomCode, clean_line, trim_pasted};
use proptest::prelude::*;

#[test]
fn an_invite_names_its_room_whatever_is_around_it() {
    let invites = [
        "duck",
        "https://host/r/DUCK",
        "HTTPS://HOST/GAME/R/DUCK/",
        "[::1]:7100/r/duck",
        "https://host/r/DUCK%E2%80%9D",
        "https://host/r/DUCK\u{200b}",
        "https://host/r/DUCK.?from=https://forum.test/r/games",
        "https://host/?draw=0&room=duck",
        "https://host/?room=du+ck",
        "https://pages.test/?server=https://host/r/DUCK&draw=0",
        "https://pages.test/?server=https%3A%2F%2Fhost%2Fr%2FDUCK",
    ];
    let wrappings =
        ["@", "@.", "@)", "(@).", "<@>", "[@],", "\"@\"", "“@”!", "`@`", "「@」。", "@..."];
    for invite in invites {
        for pasted in wrappings.map(|wrapping| wrapping.replace('@', invite)) {
            assert_eq!(pasted.parse::<RoomCode>().unwrap().as_str(), "DUCK", "{pasted}");
        }
    }
}

#[test]
fn only_a_link_to_a_room_is_an_invite() {
    for text in ["DUCK", "https://host/", "https://host/r/", "https://host/r/games/kickback"] {
        assert_eq!(RoomCode::in_link(text), None, "{text}");
    }
    for text in ["https://host/r/no.", "https://host/r/DU.CK", "https://host/?room="] {
        assert!(matches!(RoomCode::in_link(text), Some(Err(_))), "{text}");
    }
}

#[test]
fn a_name_that_cannot_be_seen_is_the_default() {
    for name in ["\u{200b}", "\u{3164}", "\u{2800} \u{200d}\u{fe0f}", "\u{202e}\u{e0041}\u{ad}"] {
        assert_eq!(Name::new(name).as_str(), "Player", "{name:?}");
    }
    let padded = "\u{200b}".repeat(Name::MAX_CHARS) + "Ann";
    assert_eq!(Name::new(&padded).as_str(), "Ann");
}

#[test]
fn joiners_and_selectors_stay_inside_words() {
    let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    for name in ["علی\u{200c}رضا", "ශ්\u{200d}රී", "👩\u{200d}🚀", "❤\u{fe0f}", scotland]
    {
        assert_eq!(Name::new(name).as_str(), name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cleaning_twice_changes_nothing(
        characters in prop::collection::vec(
            prop::sample::select(&['a', 'é', ' ', '\n', '\0', '\u{200d}', '\u{202e}', '\u{3164}']),
            0..60,
        ),
    ) {
        let text = String::from_iter(characters);
        let (line, name) = (clean_line(&text), Name::new(&text));
        prop_assert_eq!(clean_line(&line), line);
        prop_assert_eq!(Name::new(name.as_str()), name);
    }

    #[test]
    fn trimming_takes_only_from_the_ends(
        parts in prop::collection::vec(
            prop::sample::select(&["[", "]", "::1", "“", ".", "/r/", "é", " "]),
            0..8,
        ),
    ) {
        let text = parts.concat();
        let trimmed = trim_pasted(&text);
        prop_assert_eq!(trim_pasted(trimmed), trimmed);
        prop_assert_eq!(trimmed.matches('é').count(), text.matches('é').count());
    }
}
