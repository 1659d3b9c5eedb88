"use strict";
const video = document.querySelector("video");
const cover = document.getElementById("cover");
const frame = 1 / Number(video.dataset.rate);
// Times are those of the middle of a frame, which every browser rounds to the same one.
const beats = [...document.querySelectorAll("[data-start]")].map((button) => ({
  button,
  first: Number(button.dataset.start) + frame / 2,
  last: Number(button.dataset.end) - frame / 2,
}));
let current = -1;

// Browsers limit the length of a data: address, and seek in one slowly.
const text = atob(document.getElementById("film").textContent);
const bytes = new Uint8Array(text.length);
for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));

function select(index) {
  current = index;
  cover.hidden = index >= 0;
  document.body.classList.remove("blank");
  beats.forEach((beat, i) => beat.button.setAttribute("aria-current", i === index));
}

function resume() {
  // A quick second key press interrupts play(), which is no fault.
  video.play().catch(() => {});
}

function play(index) {
  select(index);
  video.currentTime = beats[index].first;
  resume();
}

function rest(index) {
  select(index);
  video.pause();
  video.currentTime = index < 0 ? 0 : beats[index].last;
}

// Stopping a little early means that the next beat never flashes up.
function hasEnded() {
  return video.currentTime >= beats[current].last - Math.max(frame / 2, 0.05);
}

function watch() {
  if (current >= 0 && !video.paused && hasEnded()) rest(current);
}
video.addEventListener("timeupdate", watch);
// On a busy machine the film can run out between two looks, with its last frame dropped.
video.addEventListener("ended", () => rest(current));
(function everyFrame() {
  watch();
  requestAnimationFrame(everyFrame);
})();

const actions = {
  next: () => (current + 1 < beats.length ? play(current + 1) : rest(current)),
  back: () => rest(Math.max(current - 1, -1)),
  start: () => rest(-1),
  end: () => rest(beats.length - 1),
  replay: () => play(Math.max(current, 0)),
  pause() {
    if (!video.paused) video.pause();
    else if (current >= 0 && !hasEnded()) resume();
  },
  blank: () => document.body.classList.toggle("blank"),
  subtitles() {
    const track = video.textTracks[0];
    track.mode = track.mode === "showing" ? "hidden" : "showing";
    document.querySelector("[data-action=subtitles]").setAttribute("aria-pressed", track.mode === "showing");
  },
  fullScreen: () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.(),
};

// A clicker sends Page Down and Page Up, F5 to begin, and a full stop or B to blank the screen.
const keys = {
  arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next", enter: "next",
  arrowleft: "back", arrowup: "back", pageup: "back", backspace: "back",
  home: "start", end: "end", r: "replay", p: "pause", b: "blank", ".": "blank",
  c: "subtitles", f: "fullScreen", f5: "fullScreen",
};

addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  const pressesButton = event.target.matches?.("button") && [" ", "Enter"].includes(event.key);
  if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[action]();
});

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) {
    if (!event.target.closest("nav")) actions.next();
    return;
  }
  if (button.dataset.action) actions[button.dataset.action]();
  else play(beats.findIndex((beat) => beat.button === button));
  // After a mouse click, Space must still mean "next".
  if (event.detail) button.blur();
});

let idleTimer;
function wake() {
  document.body.classList.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("idle"), 2000);
}
addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);
wake();
