//! The functions that the page calls.
//!
//! WebAssembly finds a function by its name, which takes `#[unsafe(no_mangle)]`. That is unsafe only if two
//! symbols share a name, and these all begin with `playground_`. There is no unsafe block: arguments are
//! numbers, and a function that answers with text returns its length and leaves it at `playground_reply`.

#![allow(unsafe_code)]

use crate::Game;
use std::{cell::RefCell, time::Duration};

thread_local! {
    static GAME: RefCell<Option<Game>> = const { RefCell::new(None) };
    static REPLY: RefCell<String> = const { RefCell::new(String::new()) };
}

fn with_game<R: Default>(command: impl FnOnce(&mut Game) -> R) -> R {
    GAME.with_borrow_mut(|game| game.as_mut().map(command).unwrap_or_default())
}

fn reply(text: impl ToString) -> usize {
    REPLY.set(text.to_string());
    REPLY.with_borrow(String::len)
}

#[unsafe(no_mangle)]
extern "C" fn playground_reply() -> *const u8 {
    REPLY.with_borrow(|text| text.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn playground_new_level(seed: u32) -> usize {
    GAME.set(Some(Game::new(seed).expect("generated levels are valid")));
    reply(with_game(|game| game.map()))
}

#[unsafe(no_mangle)]
extern "C" fn playground_set_crowd(size: usize) {
    with_game(|game| game.set_crowd(size).expect("generated levels are valid"));
}

#[unsafe(no_mangle)]
extern "C" fn playground_advance(microseconds: u32) {
    with_game(|game| game.advance(Duration::from_micros(microseconds.into())));
}

#[unsafe(no_mangle)]
extern "C" fn playground_frame(chosen: usize) -> usize {
    reply(with_game(|game| game.frame(chosen)))
}

#[unsafe(no_mangle)]
extern "C" fn playground_toggle_lock(door: usize) {
    with_game(|game| game.toggle_lock(door));
}

#[unsafe(no_mangle)]
extern "C" fn playground_toggle_light(area: usize) {
    with_game(|game| game.toggle_light(area));
}

#[unsafe(no_mangle)]
extern "C" fn playground_move_player(x: f32, y: f32) {
    with_game(|game| game.move_player(x, y));
}

#[unsafe(no_mangle)]
extern "C" fn playground_set_roaming(roams: u32) {
    with_game(|game| game.set_roaming(roams != 0));
}

#[unsafe(no_mangle)]
extern "C" fn playground_repeat_search(npc: usize) -> bool {
    with_game(|game| game.repeat_search(npc))
}

#[unsafe(no_mangle)]
extern "C" fn playground_transcript(seed: u32) -> usize {
    reply(crate::transcript(seed))
}
