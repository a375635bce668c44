// Follows a MiniWoB++ page. It starts one seeded episode, and tells the harness its instruction and its reward.
addEventListener('load', () => {
  const tell = (what, value) => {
    const request = new XMLHttpRequest();
    request.open('POST', '/mark', false);
    request.send(JSON.stringify([`${what} ${location.pathname}`, value]));
  };
  const end = core.endEpisode;
  core.endEpisode = (...parts) => {
    if (WOB_DONE_GLOBAL) return;
    // The page would print the reward, where an agent could read it.
    const { log } = console;
    console.log = () => {};
    end(...parts);
    console.log = log;
    tell('reward', WOB_RAW_REWARD_GLOBAL);
    Object.assign(core.cover_div, { textContent: 'The task has ended.', onclick: null });
  };
  core.hideDisplay();
  document.getElementById('click-canvas')?.style.setProperty('display', 'none');
  core.countdownTimer = () => {};
  // The suite's ten seconds are meant for agents that do not think in words. The harness has its own limit.
  core.EPISODE_MAX_TIME = 24 * 60 * 60 * 1000;
  Math.seedrandom(Number(document.getElementById('episode').dataset.seed));
  core.startEpisodeReal();
  const said = core.getUtterance();
  tell('instruction', said.utterance ?? said);
});
