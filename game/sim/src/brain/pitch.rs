//! Tactics on the pitch: the best placed of a team goes for the ball, the last keeps the goal, and
//! the others wait for a rebound. Distances are in metres.

use kickback_protocol::Seat;
use rapier3d::glamx::Vec2;

use super::{Mark, Plan, Sight, toward};
use crate::{Character, Team, tuning::*};

/// How far it stays from the ball's centre while running around it.
const BERTH: f32 = 2.4;
/// It dashes at a ball that is at most this far ahead.
const DASH_RANGE: f32 = 3.6;
/// It stops this close to where it wants to stand.
const CLOSE_ENOUGH: f32 = 1.2;
/// How far out of the goal a keeper stands.
const KEEPER_DISTANCE: f32 = 3.0;
/// Being on the wrong side of the ball counts as this much extra way.
const WRONG_SIDE: f32 = 4.0;
/// In m/s.
const SLOW: f32 = 3.0;

pub fn plan(sight: &Sight, character: &Character, skill: &Skill) -> Plan {
    let team = Team::of(character.seat);
    let (me, ball) = (sight.mark(team, character.body), sight.mark(team, 0));
    let own_goal = -sight.target();

    // The way to the ball for each of a side; the seat breaks ties.
    let way = |other: &Character| -> (f32, Seat) {
        let team = Team::of(other.seat);
        let (at, ball) = (sight.mark(team, other.body).at, sight.mark(team, 0).at);
        (at.distance(ball) + if at.x > ball.x { WRONG_SIDE } else { 0.0 }, other.seat)
    };
    // A person who leaves a slow ball alone may be reading the controls, so nobody waits for them.
    let contends = |other: &&Character| {
        let Mark { at, velocity, .. } = sight.mark(team, other.body);
        let goes_for_it = velocity.dot(toward(at, ball.at)) > SLOW;
        let counts = other.bot.is_some() || goes_for_it || ball.velocity.length() > SLOW;
        counts && other.seat != character.seat
    };
    let own_way = way(character);
    let (mut ahead, mut behind, mut rival) = (0, 0, f32::MAX);
    for other in sight.characters.iter().filter(contends) {
        match way(other) {
            (way, seat) if Team::of(seat) != team => rival = rival.min(way),
            way if way < own_way => ahead += 1,
            _ => behind += 1,
        }
    }

    let inside = Vec2::from(sight.scene.half_size) - BALL_RADIUS;
    let seconds = (me.at.distance(ball.at) / RUN_SPEED).min(skill.foresight);
    let meeting = (ball.at + ball.velocity * seconds).clamp(-inside, inside);
    let guard = |distance: f32| own_goal + toward(own_goal, meeting) * distance;
    let run = if ahead == 0 && (behind > 0 || own_way.0 - rival < skill.caution) {
        attack(me.at, meeting, shot(sight, me.at, meeting))
    } else if ahead == 0 {
        stand(me.at, guard((own_goal.distance(meeting) * 0.22).max(KEEPER_DISTANCE)))
    } else if behind == 0 {
        stand(me.at, guard(KEEPER_DISTANCE))
    } else {
        let wing = if ahead == 1 { -5.0 } else { 5.0 };
        stand(me.at, Vec2::new(meeting.x - 6.0, wing).clamp(-inside * 0.8, inside * 0.8))
    };
    let overhead = ball.height - me.height > 1.3 && ball.height - me.height < 4.0;
    let jump = overhead && me.at.distance(ball.at + ball.velocity * 0.25) < BERTH;
    Plan { run, kick: kick(sight, me, ball), jump }
}

/// The way to send a ball: at the goal, or from near one's own goal any way that is not backward.
fn shot(sight: &Sight, me: Vec2, ball: Vec2) -> Vec2 {
    let (at_goal, straight) = (toward(ball, sight.target() + Vec2::X), toward(me, ball));
    let in_danger = ball.distance(-sight.target()) < sight.scene.half_size[0] / 2.0;
    let against_wall = ball.abs().cmpgt(Vec2::from(sight.scene.half_size) - BERTH).any();
    if (in_danger || against_wall) && straight.dot(at_goal) < 0.3 && straight.x > -0.2 {
        straight
    } else {
        at_goal
    }
}

/// Runs into the ball from behind, going around it first if need be.
fn attack(me: Vec2, ball: Vec2, shot: Vec2) -> Vec2 {
    let offset = me - ball;
    let (along, across) = (offset.dot(shot), offset.dot(shot.perp()));
    let side = shot.perp() * if across < 0.0 { -1.0 } else { 1.0 };
    let spot = if along > 0.0 {
        ball + side * BERTH - shot
    } else {
        ball - shot * across.abs().min(BERTH)
    };
    toward(me, spot)
}

fn stand(me: Vec2, spot: Vec2) -> Vec2 {
    if me.distance(spot) < CLOSE_ENOUGH { Vec2::ZERO } else { toward(me, spot) }
}

/// The aim for a dash that would reach the ball now.
fn kick(sight: &Sight, me: Mark, ball: Mark) -> Option<Vec2> {
    let seconds = (me.at.distance(ball.at) - KICK_REACH).max(0.0) / DASH_SPEED;
    let meeting = ball.at + ball.velocity * seconds;
    let aim = shot(sight, me.at, meeting);
    let (along, across) = ((meeting - me.at).dot(aim), (meeting - me.at).dot(aim.perp()));
    let level = (ball.height - me.height).abs() < 1.4;
    (level && along > 0.2 && along < DASH_RANGE && across.abs() < KICK_REACH * 0.75).then_some(aim)
}
