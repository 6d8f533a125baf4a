//! What is drawn: even motion, eased corrections, and effects that play once.

use std::{cell::RefCell, rc::Rc, time::Duration};

use kickback_netcode::NetProfile;
use kickback_protocol::Mode;
use kickback_sim::{BotLevel, EffectKind, Input, SEATS, View};
use kickback_visit::Feed;

use crate::lab::{Lab, bot, ms, playing, secs};

/// The nearest that the lab's clock comes to 144 fps.
const DRAWN_FRAME: Duration = Duration::from_millis(6);

/// What peer 0 draws in this time.
fn draw(lab: &mut Lab, feed: &RefCell<Feed>, time: Duration) -> Vec<View> {
    let frame = |_| {
        lab.run(DRAWN_FRAME);
        feed.borrow_mut().view(&lab.peers[0].client, lab.now).unwrap()
    };
    (0..time.as_millis() / DRAWN_FRAME.as_millis()).map(frame).collect()
}

/// How far the character in `seat` moves along z between frames.
fn strides(views: &[View], seat: usize) -> Vec<f32> {
    let z = |view: &View| view.bodies[view.characters[seat].body].pose.position[2];
    views.windows(2).map(|pair| (z(&pair[1]) - z(&pair[0])).abs()).collect()
}

fn idle(mode: Mode, net: NetProfile) -> (Lab, Rc<RefCell<Feed>>) {
    let (mut lab, feed) = (playing(mode, 2, net), Rc::<RefCell<Feed>>::default());
    let fed = feed.clone();
    lab.peers[0].listener = Some(Box::new(move |event| fed.borrow_mut().take(event.clone())));
    lab.peers.iter_mut().for_each(|peer| peer.hold(Input::NEUTRAL));
    draw(&mut lab, &feed, secs(4));
    (lab, feed)
}

#[test]
fn a_steady_body_moves_in_even_steps() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let (mut lab, feed) = idle(mode, NetProfile { loss_percent: 0.0, ..NetProfile::HOME });
        lab.peers[0].hold(Input::moving(0.0, 0.25));
        draw(&mut lab, &feed, ms(700));
        let strides = strides(&draw(&mut lab, &feed, secs(1)), 0);
        let (least, most) = strides
            .iter()
            .fold((f32::MAX, 0.0f32), |(least, most), &s| (least.min(s), most.max(s)));
        assert!(least > 0.005 && most <= least * 1.1, "{mode}: from {least} to {most}");
    }
}

#[test]
fn a_correction_is_eased_out() {
    let (mut lab, feed) = idle(Mode::Rollback, NetProfile { rtt_ms: 200, ..NetProfile::default() });
    lab.peers[1].hold(Input::moving(0.0, 1.0));
    let strides = strides(&draw(&mut lab, &feed, ms(900)), 1);
    assert!(lab.peers[0].client.report().max_rollback >= 8);
    let (running, most) = (strides[strides.len() - 1], strides.iter().copied().fold(0.0, f32::max));
    assert!(
        running > 0.01 && most < running * 3.0,
        "a stride of {most}, where running makes {running}"
    );
}

#[test]
fn an_effect_that_is_simulated_again_and_again_plays_once() {
    let (mut lab, feed) = idle(Mode::Rollback, NetProfile { rtt_ms: 200, ..NetProfile::default() });
    let mut jumps = 0;
    for tick in 0..60 {
        // Every tick of the other player's is a surprise, so each tick is simulated about 12 times.
        lab.peers[1].hold(Input { move_z: tick, ..Input::NEUTRAL });
        if tick == 20 {
            lab.peers[0].hold(Input::NEUTRAL.jumping());
        }
        let effects = draw(&mut lab, &feed, ms(18)).into_iter().flat_map(|view| view.effects);
        jumps += effects.filter(|effect| effect.kind == EffectKind::Jump(SEATS[0])).count();
    }
    let report = lab.peers[0].client.report();
    assert!(report.rollbacks >= 40 && report.max_rollback >= 8, "{report:?}");
    assert_eq!(jumps, 1);
}

/// Waits just inside the orange goal line, beside the ball's path, and clears at the last moment.
fn keep_goal(view: &View) -> Input {
    let [me, ball] = [view.characters[1].body, 0].map(|body| view.bodies[body].pose.position);
    let post = [view.scene.half_size[0], ball[2].clamp(-1.0, 1.0) + 1.7];
    let input = Input::moving(post[0] - me[0], post[1] - me[2]);
    if (ball[0] - me[0]).hypot(ball[2] - me[2]) < 2.4 { input.kicking(-1.0, -0.3) } else { input }
}

#[test]
fn a_predicted_goal_that_is_undone_never_shows() {
    let (mut lab, feed) = idle(Mode::Rollback, NetProfile { rtt_ms: 340, ..NetProfile::default() });
    lab.peers[0].pilot = Some(bot(BotLevel::Hard, 1));
    let goals = |view: &View| usize::from(view.status.score[0] + view.status.score[1]);
    let (mut predicted, mut undone, mut shown, mut cheers) = (0, 0, 0, 0);
    while undone == 0 || shown == 0 {
        assert!(
            lab.now < secs(180),
            "{undone} of the goals were undone and {shown} stood, which proves nothing"
        );
        let keeper = keep_goal(&lab.peers[1].client.newest().unwrap().view);
        lab.peers[1].hold(keeper);
        for view in draw(&mut lab, &feed, ms(18)) {
            assert!(
                goals(&view) >= std::mem::replace(&mut shown, goals(&view)),
                "the score went down"
            );
            cheers += view
                .effects
                .iter()
                .filter(|effect| matches!(effect.kind, EffectKind::Goal(_)))
                .count();
            assert_eq!(cheers, shown);
        }
        let newest = goals(&lab.peers[0].client.newest().unwrap().view);
        undone += usize::from(newest < std::mem::replace(&mut predicted, newest));
    }
}
