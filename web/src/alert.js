// Calls the player back to a hidden tab, with its title and a sound.

const TITLE = document.title;

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) document.title = TITLE;
});

/**
 * @param {string} news
 * @param {Float32Array<ArrayBuffer>} samples In mono. They are only lent for this call.
 * @param {number} sampleRate
 * @param {number} gain
 */
export function callBack(news, samples, sampleRate, gain) {
  if (!document.hidden) return;
  document.title = `${news} · ${TITLE}`;
  // Until its first click or key a page may not sound, and the sound would come late.
  if (!navigator.userActivation.hasBeenActive) return;
  const context = new AudioContext();
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(new GainNode(context, { gain })).connect(context.destination);
  source.onended = () => context.close();
  source.start();
}
