//! Seeded properties of the decoders and the log, and what people type.

use kickback_protocol::*;
use kickback_toy::{Input, Toy};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

type ClientMessage = kickback_protocol::ClientMessage<Toy>;
type ServerMessage = kickback_protocol::ServerMessage<Toy>;
type Log = kickback_protocol::Log<Toy>;
type Step = kickback_protocol::Step<Toy>;
type Track = kickback_protocol::Track<Toy>;

const MAX_TICK: Tick = <Toy>::MAX_TICK;
const CODECS: [Codec; 2] = [Codec::Json, Codec::Compact];

fn input() -> impl Strategy<Value = Input> + Clone {
    // Few values, so that holds and repeats are common.
    (-1..2i8, -1..2i8, 0..2u8, 0..3u8).prop_map(|(move_x, move_z, aim, buttons)| Input {
        move_x,
        move_z,
        aim,
        buttons,
    })
}

fn step() -> impl Strategy<Value = Step> {
    let event = (0..8u8).prop_map(|seat| Event::SeatTaken(Seat(seat)));
    (vec(input(), 8), vec(event, 0..2)).prop_map(|(inputs, events)| Step { inputs, events })
}

fn log_of(steps: &[Step]) -> Log {
    let mut log = Log::default();
    steps.iter().for_each(|step| log.push(step));
    log
}

fn framed(tag: u8, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_le_bytes()[..], &[tag], body].concat()
}

/// Whatever decodes must encode to something that decodes the same.
fn is_stable<M: Message + PartialEq>(bytes: &[u8], codec: Codec) -> bool {
    M::decode(bytes, codec).ok().is_none_or(|message| {
        CODECS.into_iter().all(|c| M::decode(&message.encode(c), c).as_ref() == Ok(&message))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_body_decodes_stably_or_not_at_all(tag in 0..40u8, body in vec(prop_oneof![0..4u8, any::<u8>()], 0..48)) {
        for (bytes, codec) in CODECS.into_iter().flat_map(|codec| [(framed(tag, &body), codec), (body.clone(), codec)]) {
            prop_assert!(is_stable::<ClientMessage>(&bytes, codec) && is_stable::<ServerMessage>(&bytes, codec));
        }
    }

    #[test]
    fn a_damaged_chunk_never_panics(steps in vec(step(), 0..6), place: prop::sample::Index, byte: u8) {
        for codec in CODECS {
            let mut bytes = ServerMessage::from(log_of(&steps).chunk(Tick(0), MAX_TICK)).encode(codec);
            prop_assert!(ServerMessage::decode(&bytes[..place.index(bytes.len())], codec).is_err());
            *place.get_mut(&mut bytes) = byte;
            if let Ok(ServerMessage::LogChunk(chunk)) = ServerMessage::decode(&bytes, codec) {
                prop_assert!(chunk.steps().is_none_or(|steps| steps.len() as u32 == chunk.to.since(chunk.from)));
            }
        }
    }

    #[test]
    fn any_chunk_of_a_log_gives_back_its_steps(steps in vec(step(), 0..20), from in 0..22usize, length in 0..22usize) {
        let from = from.min(steps.len());
        let chunk = log_of(&steps).chunk(Tick(from as u32), Tick((from + length) as u32));
        prop_assert_eq!(chunk.steps().unwrap(), &steps[from..steps.len().min(from + length)]);
    }

    #[test]
    fn truncating_a_log_equals_never_having_pushed(steps in vec(step(), 0..20), end in 0..20usize) {
        let mut log = log_of(&steps);
        log.truncate(Tick(end as u32));
        prop_assert_eq!(log, log_of(&steps[..end.min(steps.len())]));
    }

    #[test]
    fn spans_in_any_order_build_a_prefix_of_the_track(inputs in vec(input(), 1..30), spans in vec((0..30u32, 0..10u32), 0..30)) {
        let (mut sent, mut received) = (Track::default(), Track::default());
        inputs.iter().for_each(|&input| sent.push(input));
        for (from, length) in spans {
            let reaches = from <= received.end().0;
            prop_assert_eq!(received.extend(&sent.span(Tick(from), Tick(from + length)), MAX_TICK), reaches);
        }
        sent.truncate(received.end());
        prop_assert_eq!(received, sent);
    }

    #[test]
    fn a_name_is_one_short_safe_line_that_survives_the_wire(text in "(?s).{0,40}") {
        let name = Name::new(&text);
        prop_assert!((1..=Name::MAX_CHARS).contains(&name.as_str().chars().count()));
        prop_assert!(!name.as_str().contains(char::is_control));
        let message = ClientMessage::from(Command::Rename(name));
        for codec in CODECS {
            prop_assert_eq!(&ClientMessage::decode(&message.encode(codec), codec)?, &message);
        }
    }

    #[test]
    fn a_generated_code_parses_and_has_no_look_alikes(random: u64) {
        let code = RoomCode::generate(random);
        prop_assert!(!code.as_str().contains(['0', 'O', '1', 'I', 'L']));
        prop_assert_eq!(code.as_str().to_lowercase().parse(), Ok(code));
    }
}

#[test]
fn a_code_is_read_as_people_type_and_paste_it() {
    for typed in
        ["AB12CD", " ab12cd\r\n", "ab1-2cd", "AB1 2CD", "https://host/game/r/ab12cd/?draw=0#top"]
    {
        assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "AB12CD", "{typed:?}");
    }
    for typed in ["", "abc", "a23456789012345678", "../../x", "abcé", "https://host/"] {
        assert!(typed.parse::<RoomCode>().is_err(), "{typed:?}");
    }
}

#[test]
fn names_keep_their_script() {
    for name in ["Zoë", "Дарья", "محمد", "山田 太郎", "👩‍🚀", "<b>&\"x\""] {
        assert_eq!(Name::new(name).as_str(), name);
    }
    assert_eq!(Name::new(" a\r\n\u{1b}[31m\u{202e}b ").as_str(), "a [31mb");
}

#[test]
fn a_wrong_header_says_what_is_wrong() {
    let error = |bytes: &[u8]| ClientMessage::decode(bytes, Codec::Json).unwrap_err();
    assert_eq!(error(&[]), DecodeError::Short(0));
    assert_eq!(
        error(&[9, 0, 0, 0, 1, b'{', b'}']),
        DecodeError::Length { announced: 9, actual: 2 }
    );
    assert_eq!(error(&framed(200, b"{}")), DecodeError::Tag(200));
    assert!(
        error(&framed(3, br#"{"playerId":8,"input":{}}"#))
            .to_string()
            .contains("seat 8 is not from 0 to 7")
    );
}

#[test]
fn json_shows_a_games_settings_beside_the_rooms_own_and_both_codecs_keep_them() {
    let json = br#"{"configure": {"mode": "rollback", "seconds": 7}}"#;
    let message = ClientMessage::decode(&framed(10, json), Codec::Json).unwrap();
    let ClientMessage::Command(Command::Configure(options)) = &message else { panic!() };
    assert_eq!((options.mode, options.bots, options.settings.seconds), (Mode::Rollback, 0, 7));
    let written = r#"{"configure":{"mode":"rollback","strict":false,"bots":0,"seconds":7}}"#;
    assert_eq!(message.encode(Codec::Json), framed(10, written.as_bytes()));
    assert_eq!(ClientMessage::decode(&message.encode(Codec::Compact), Codec::Compact), Ok(message));
}

#[test]
fn a_team_that_the_game_does_not_have_is_malformed() {
    let error = ClientMessage::decode(&framed(10, br#"{"team": "Red"}"#), Codec::Json).unwrap_err();
    assert!(error.to_string().contains("Orange"), "{error}");
}

#[test]
fn a_packet_with_more_changes_than_fit_carries_the_first_of_them() {
    let mut track = Track::default();
    (0..1000).for_each(|_| track.push(Input::JUMP));
    let mut inputs = track.span(Tick(0), MAX_TICK);
    Packet::fit(&mut inputs);
    assert!(inputs.from == Tick(0) && inputs.end().0 >= Packet::<Toy>::MAX_TICKS);
    let (epoch, seal) = ([255; 3], Seal([255; 4]));
    let packet = Packet { epoch, hears_direct: true, depth: -1, ack: Tick(216_000), inputs, seal };
    assert_eq!(Packet::decode(&packet.encode()), Some(packet));
}

#[test]
fn a_short_message_cannot_ask_for_a_whole_match_of_steps() {
    let empty = |ticks| LogChunk::<Toy> {
        from: Tick(5),
        to: Tick(5) + ticks,
        inputs: vec![],
        events: vec![],
    };
    assert_eq!(empty(MAX_CHUNK_TICKS).steps().unwrap().len(), 1200);
    assert_eq!(empty(MAX_CHUNK_TICKS + 1).steps(), None);
}
