// node in_three.mjs PACKAGES FILE NODE...: validates a .glb, plays the file's clips in three.js, and prints what it saw.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [packages, file, ...watched] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${packages}/node_modules/three/${path}`));
const { AnimationMixer, LoopOnce, PropertyBinding, Vector3 } = await load("build/three.module.js");
const bytes = new Uint8Array(readFileSync(file));
let scene, animations, problems;
if (file.endsWith(".glb")) {
  const report = await createRequire(`${packages}/`)("gltf-validator").validateBytes(bytes);
  problems = report.issues.messages.filter((message) => message.severity < 2);
  const { GLTFLoader } = await load("examples/jsm/loaders/GLTFLoader.js");
  ({ scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, ""));
} else {
  const { FBXLoader } = await load("examples/jsm/loaders/FBXLoader.js");
  scene = new FBXLoader().parse(bytes.buffer, "");
  animations = scene.animations;
}

const place = (name) => scene.getObjectByName(PropertyBinding.sanitizeNodeName(name)).getWorldPosition(new Vector3());
const clips = {};
for (const clip of animations) {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  action.play();
  const ends = [0, clip.duration].map((time) => (mixer.setTime(time), watched.map((name) => place(name).toArray())));
  const start = Math.min(...clip.tracks.map((track) => track.times[0]));
  clips[clip.name] = { start, seconds: clip.duration, ends, extras: clip.userData };
  mixer.stopAllAction();
}
console.log(JSON.stringify({ problems, clips }));
