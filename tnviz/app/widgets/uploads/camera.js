// A camera that starts only on a click, and a frame that crops a picture.
const LONGEST_SIDE = 512;
const SIDE_FOR_A_SET = 192; // twice what a set keeps
const FIRST_WAIT = 2000; // milliseconds until what the server lacks is sent again
const LONGEST_WAIT = 8000;

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".camera");
  if (data.time < root.data?.time) return; // an outdated call can come after the latest
  root.data = data;
  root.outbox ??= new Outbox(root);
  root.outbox.receive(setStateValue);
  showClasses(root);
  showCamera(root);
  if (data.picture) showFrame(root);
}

// The shots and the frame that the server has not confirmed. They are sent until it does.
class Outbox {
  constructor(root) {
    this.root = root;
    this.wait = FIRST_WAIT;
    // Shots outlast a reload, and the new session that follows a long loss of the connection.
    this.place = `tnviz shots ${root.data.name}`;
    try {
      this.shots = JSON.parse(sessionStorage.getItem(this.place)) ?? [];
    } catch {
      this.shots = [];
    }
  }

  receive(setStateValue) {
    const { done, owner, picture } = this.root.data;
    const count = this.shots.length;
    this.setStateValue = setStateValue;
    this.shots = this.shots.filter((shot) => shot.number > done && shot.owner === owner);
    const frame = this.frame;
    if (frame && (frame.picture !== picture?.id || String(frame.place) === String(picture.frame))) this.frame = null;
    if (this.shots.length < count || this.isEmpty) this.wait = FIRST_WAIT;
    this.isLate &&= !this.isEmpty;
    this.update();
    // Streamlit repeats the last message with every later change, so empty it of its pictures.
    if (count && this.isEmpty) this.send();
  }

  get isEmpty() {
    return !this.shots.length && !this.frame;
  }

  addShot(target, jpeg) {
    const { done, owner } = this.root.data;
    const number = Math.max(Date.now(), done + 1, (this.shots.at(-1)?.number ?? 0) + 1);
    this.shots.push({ number, owner, target, jpeg });
    this.send();
  }

  setFrame(place) {
    this.frame = { picture: this.root.data.picture.id, place };
    this.send();
  }

  send() {
    // The time makes each message differ from the last, as only a change reaches the server.
    this.setStateValue("outbox", { shots: [...this.shots], frame: this.frame ?? null, time: Date.now() });
    clearTimeout(this.timer);
    this.timer = null;
    this.update();
  }

  sendAgain() {
    this.timer = null;
    if (this.isEmpty || !this.root.isConnected) return;
    this.isLate = true;
    this.wait = Math.min(2 * this.wait, LONGEST_WAIT);
    this.send();
  }

  update() {
    try {
      sessionStorage.setItem(this.place, JSON.stringify(this.shots));
    } catch {} // without storage, only a reload loses them
    if (!this.isEmpty) this.timer ??= setTimeout(() => this.sendAgain(), this.wait);
    const count = this.shots.length;
    const pictures = count === 1 ? "1 picture" : `${count} pictures`;
    let status = count ? `Sending ${pictures}…` : "";
    if (this.isLate) status = `Still sending ${count ? pictures : "the frame"}. Keep this tab open.`;
    this.root.querySelector(".sending").textContent = status;
  }
}

// The class is chosen here and not on the server, so that a shot cannot overtake the choice.
function showClasses(root) {
  const { classes, name } = root.data;
  const group = root.querySelector(".classes");
  const take = root.querySelector(".take");
  group.hidden = !classes.length;
  root.classList.toggle("square-view", classes.length > 0);
  while (group.children.length > classes.length) group.lastChild.remove();
  while (group.children.length < classes.length) {
    const label = group.appendChild(document.createElement("label"));
    const radio = Object.assign(document.createElement("input"), { type: "radio", name, value: group.children.length - 1 });
    label.append(radio, document.createElement("span"));
  }
  classes.forEach((title, index) => (group.children[index].lastChild.textContent = `${index + 1}: ${title}`));
  if (classes.length && !group.querySelector(":checked")) group.querySelector("input").checked = true;
  group.onchange = () => {
    root.target = Number(group.querySelector(":checked")?.value ?? 0);
    take.textContent = classes.length ? `Take a picture of ${classes[root.target]}` : "Take the picture";
  };
  group.onchange();
}

function showCamera(root) {
  const find = (selector) => root.querySelector(selector);
  const [video, start, take] = ["video", ".start", ".take"].map(find);
  const say = (text) => (find(".remark").textContent = text);
  const isForSet = root.data.classes.length > 0;

  const show = () => {
    const isOn = Boolean(video.srcObject);
    video.parentElement.hidden = !isOn;
    take.hidden = !isOn;
    take.disabled = !video.videoWidth;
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
      const watch = setInterval(() => {
        if (root.isConnected && video.srcObject) return;
        stop();
        clearInterval(watch);
      }, 300);
      await video.play();
      say("");
    } catch ({ name }) {
      stop();
      const causes = { NotAllowedError: "The camera was not allowed", NotReadableError: "The camera is busy" };
      say(`${causes[name] ?? "No camera was found"}. You can upload a picture instead.`);
    }
    start.disabled = false;
    show();
  };
  take.onclick = () => {
    root.outbox.addShot(root.target, shoot(video, isForSet));
    if (isForSet) video.animate([{ opacity: 0.3 }, { opacity: 1 }], 250);
    else stop();
  };
  if (!navigator.mediaDevices?.getUserMedia) {
    start.disabled = true;
    say("The browser allows the camera only over HTTPS, or if the app runs on this computer. You can upload a picture instead.");
  }
  show();
}

// Gives the camera's view as a JPEG in base64. A set takes only its middle square.
function shoot(video, isForSet) {
  const { videoWidth, videoHeight } = video;
  const side = Math.min(videoWidth, videoHeight);
  const [width, height] = isForSet ? [side, side] : [videoWidth, videoHeight];
  const scale = Math.min((isForSet ? SIDE_FOR_A_SET : LONGEST_SIDE) / Math.max(width, height), 1);
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(width * scale), height: Math.round(height * scale) });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(video, (videoWidth - width) / 2, (videoHeight - height) / 2, width, height, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

function showFrame(root) {
  const { picture } = root.data;
  const [image, crop, size] = ["img", ".crop", "[type=range]"].map((selector) => root.querySelector(selector));

  // `reach` is the largest frame, as shares of the picture's width and height.
  const place = (x, y, scale) => {
    const [width, height] = picture.reach.map((each) => each * scale);
    const within = (at, side) => Math.min(Math.max(at, side / 2), 1 - side / 2);
    root.frame = [within(x, width), within(y, height), scale];
    const shares = { left: root.frame[0] - width / 2, top: root.frame[1] - height / 2, width, height };
    for (const [name, share] of Object.entries(shares)) crop.style[name] = `${100 * share}%`;
    size.value = scale;
  };
  const report = () => {
    root.isSizing = false;
    root.outbox.setFrame(root.frame.map((each) => +each.toFixed(3)));
  };
  if (image.src !== picture.source) image.src = picture.source;
  image.parentElement.style.setProperty("--aspect", picture.aspect);
  // The frame on show is the server's, unless it is being moved or is on its way there.
  const isHeld = (root.grip || root.isSizing) && root.pictureId === picture.id;
  root.pictureId = picture.id;
  place(...(isHeld ? root.frame : (root.outbox.frame?.place ?? picture.frame)));

  size.oninput = () => {
    root.isSizing = true;
    place(root.frame[0], root.frame[1], size.valueAsNumber);
  };
  size.onchange = size.onpointerup = () => root.isSizing && report();
  crop.onpointerdown = ({ pointerId, clientX, clientY }) => {
    root.grip = { clientX, clientY, frame: root.frame };
    crop.setPointerCapture(pointerId);
  };
  crop.onpointermove = ({ clientX, clientY }) => {
    if (!root.grip) return;
    const { width, height } = image.getBoundingClientRect();
    const [x, y, scale] = root.grip.frame;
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
