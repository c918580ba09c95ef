// Lets a wall tablet sound while the page shows an alarm that is not hushed.
// A browser plays nothing until the page has been touched, and the page says so for as long as that lasts.
"use strict";

const SOUND_KEY = "hearthwatch-sound";
const soundChoice = document.querySelector("#sound input");
const soundBlocked = document.getElementById("sound-blocked");
let audio;
let beeps;

// Three beeps and a pause, as a smoke alarm gives. The loop runs on the audio clock, which no browser slows.
function startBeeps() {
  const rate = audio.sampleRate;
  const buffer = audio.createBuffer(1, 4 * rate, rate);
  const samples = buffer.getChannelData(0);
  for (let at = 0; at < 3 * rate; at++) {
    if (at % rate < rate / 2) samples[at] = 0.8 * Math.sign(Math.sin((2 * Math.PI * 520 * at) / rate));
  }
  const source = new AudioBufferSourceNode(audio, { buffer, loop: true });
  source.connect(audio.destination);
  source.start();
  return source;
}

function updateSound() {
  const chosen = soundChoice.checked;
  if (chosen && !audio) audio = Object.assign(new AudioContext(), { onstatechange: updateSound });
  if (chosen && audio.state !== "running") audio.resume();
  soundBlocked.hidden = !chosen || audio.state === "running";
  if (chosen && document.querySelector("[data-sounding]")) beeps ??= startBeeps();
  else beeps = beeps?.stop();
}

soundChoice.closest("#sound").hidden = false;
soundChoice.checked = localStorage.getItem(SOUND_KEY) === "on";
soundChoice.addEventListener("change", () => {
  localStorage.setItem(SOUND_KEY, soundChoice.checked ? "on" : "off");
  updateSound();
});
addEventListener("click", updateSound);
updateSound();
