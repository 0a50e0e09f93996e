// A camera that starts only on a click, and a frame that crops a picture.
const LONGEST_SIDE = 512;

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".camera");
  const find = (selector) => root.querySelector(selector);
  const [video, start, take, crop, size] = ["video", ".start", ".take", ".crop", "input"].map(find);
  const say = (text) => (find(".remark").textContent = text);
  root.data = data;
  // Each shot is sent until the server has it, since a run can be dropped.
  root.shots = (root.shots ?? []).filter(([number]) => number > data.done);

  const show = () => {
    const isOn = Boolean(video.srcObject);
    [video.parentElement.hidden, take.hidden] = [!isOn, !isOn];
    find(".cropping").hidden = isOn || !root.data.picture;
    start.textContent = isOn ? "Stop the camera" : "Use the camera";
  };
  const stop = () => {
    video.srcObject?.getTracks().forEach((track) => track.stop());
    video.srcObject = null;
    show();
  };
  start.onclick = async () => {
    if (video.srcObject) return stop();
    try {
      start.disabled = true;
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
      // Streamlit gives no word when it removes a component for good.
      const watch = setInterval(() => (root.isConnected && video.srcObject) || (stop(), clearInterval(watch)), 300);
      await video.play();
      say("");
    } catch ({ name }) {
      stop();
      const cause = name === "NotAllowedError" ? "The camera was not allowed" : name === "NotReadableError" ? "The camera is busy" : "No camera was found";
      say(`${cause}. You can upload a picture instead.`);
    }
    start.disabled = false;
    show();
  };
  take.onclick = () => {
    const { videoWidth, videoHeight } = video;
    const [width, height] = [videoWidth, videoHeight].map((side) => (root.data.isForSet ? Math.min(videoWidth, videoHeight) : side));
    const scale = Math.min(LONGEST_SIDE / Math.max(width, height), 1);
    const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(video, (videoWidth - width) / 2, (videoHeight - height) / 2, width, height, 0, 0, canvas.width, canvas.height);
    root.last = Math.max(Date.now(), root.data.done + 1, (root.last ?? 0) + 1);
    root.shots.push([root.last, root.data.target, canvas.toDataURL("image/jpeg", 0.9).split(",")[1]]);
    setStateValue("shots", [...root.shots]);
    if (!root.data.isForSet) stop();
    else video.animate([{ opacity: 0.3 }, { opacity: 1 }], 250);
  };
  take.textContent = data.label;
  root.classList.toggle("square-view", data.isForSet);
  if (!navigator.mediaDevices?.getUserMedia) {
    start.disabled = true;
    say("This browser gives no camera here, as that needs HTTPS or an app on this same computer. You can upload a picture instead.");
  }
  show();
  if (!data.picture) return;

  // `reach` is the largest frame, as shares of the picture's width and height.
  const place = (x, y, scale) => {
    const [width, height] = data.reach.map((each) => each * scale);
    const within = (at, side) => Math.min(Math.max(at, side / 2), 1 - side / 2);
    root.frame = [within(x, width), within(y, height), scale];
    const shares = { left: root.frame[0] - width / 2, top: root.frame[1] - height / 2, width, height };
    for (const [name, share] of Object.entries(shares)) crop.style[name] = `${100 * share}%`;
    size.value = scale;
  };
  const report = () => setStateValue("frame", [...root.frame.map((each) => +each.toFixed(3)), Date.now()]);
  const isNew = find("img").src !== data.picture;
  if (isNew) find("img").src = data.picture;
  place(...(isNew ? data.frame : root.frame));
  size.oninput = () => place(root.frame[0], root.frame[1], size.valueAsNumber);
  size.onchange = report;
  crop.onpointerdown = ({ pointerId, clientX, clientY }) => {
    root.grip = { clientX, clientY, frame: root.frame };
    crop.setPointerCapture(pointerId);
  };
  crop.onpointermove = ({ clientX, clientY }) => {
    if (!root.grip) return;
    const [{ width, height }, [x, y, scale]] = [find("img").getBoundingClientRect(), root.grip.frame];
    place(x + (clientX - root.grip.clientX) / width, y + (clientY - root.grip.clientY) / height, scale);
  };
  crop.onpointerup = crop.onpointercancel = () => {
    root.grip = null;
    report();
  };
  crop.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    place(root.frame[0] + 0.02 * step[0], root.frame[1] + 0.02 * step[1], root.frame[2]);
    report();
  };
}
