//! The real world through chaos, a whole match and a restart. The netcode has its own, longer tests.

use kickback_netcode::{
    Hex64, Mode, NetProfile, Tick,
    testing::{Chaos, Corruption, Ending, plant},
};
use kickback_sim::{Arena, BotLevel, Event, World};

use crate::lab::{Lab, bot, secs};

#[test]
fn the_ball_game_survives_chaos() {
    for seed in 0..12 {
        let mut chaos = Chaos::<World>::new(seed);
        let arena = if seed.is_multiple_of(5) { Arena::Pitch } else { Arena::Table };
        chaos.request.join.options.settings.arena = arena;
        chaos.corrupt = Some(World::corrupt);
        assert_eq!(chaos.run(), Ending::Playing, "seed {seed}");
    }
}

#[test]
fn a_match_of_bots_ends_with_the_result_of_its_log() {
    for &mode in Mode::ALL {
        let (mut lab, mut request) = (Lab::new(7), Lab::request(mode, 4, NetProfile::HOME));
        request.join.options.settings.seconds = 10;
        lab.pilots = |seed| bot(BotLevel::Normal, seed);
        lab.start(vec![request; 4], |_, _| {});
        assert_ne!(lab.run_to_the_true_result(0).score, [0, 0]);
        assert_eq!(lab.server.refereed_ticks(), 0);
    }
}

#[test]
fn a_restart_brings_worlds_that_differed_together() {
    for &mode in Mode::ALL {
        let (mut lab, mut request) = (Lab::new(7), Lab::request(mode, 2, NetProfile::HOME));
        // Rules that the server does not have, so that it can only count votes.
        request.join.fingerprint = Some(Hex64(1));
        lab.start(vec![request; 2], |number, peer| {
            if number == 0 {
                plant(&mut peer.client, Corruption::Drift(Tick(400)), World::corrupt);
            }
        });
        lab.run(secs(15));
        let (restarted, Event::Restart { clock: 200..=210, .. }) = lab.events()[2] else {
            panic!("{}", lab.describe())
        };
        let [first, second] = [0, 1].map(|peer| lab.peers[peer].client.report().hashes);
        let after = Vec::from_iter(first.range(restarted + 1..).zip(second.range(restarted + 1..)));
        assert!(after.len() > 3 && after.iter().all(|(a, b)| a == b));
    }
}
