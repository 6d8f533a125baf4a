use std::time::Duration;

use coins::rules::Coins;
use kickback_netcode::{
    Game, Mode, NetProfile, SavedLog,
    testing::{Lab, chaos, synctest},
};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn rollbacks_change_nothing() {
    synctest::random::<Coins>(&(), 1, 2_000).unwrap();
}

#[test]
fn players_agree_through_chaos() {
    chaos::<Coins>(0..2);
}

#[test]
fn a_late_joiner_and_a_restarted_player_catch_up() {
    for &mode in Mode::ALL {
        let request = Lab::<Coins>::request(mode, 2, NetProfile::HOME);
        let mut lab = Lab::with(vec![request.clone(); 2]);
        lab.run(3 * SECOND);

        let late = lab.add(request.clone());
        lab.run_until(10 * SECOND, |lab| lab.controls(late));

        let mut again = request;
        again.join.token = lab.peers[0].client.token();
        lab.peers[0].kill();
        let restarted = lab.add(again);
        lab.run_until(10 * SECOND, |lab| lab.controls(restarted));
        assert_eq!(lab.peers[restarted].seat(), lab.peers[0].seat());

        lab.run(3 * SECOND);
        lab.assert_agree([1, late, restarted]);

        let bytes = lab.peers[late].client.saved_log().unwrap().to_bytes();
        let saved = SavedLog::<Coins>::from_bytes(&bytes).unwrap();
        assert_eq!(saved.verify().unwrap().score(), saved.score);
    }
}
