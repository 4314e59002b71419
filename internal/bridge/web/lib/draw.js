import { Entities } from "./entities.js";
import { faintOpacity, Layer, pose } from "./layer.js";
import { Lens } from "./lens.js";
import { Marker } from "./marker.js";
import { Pictures } from "./pictures.js";
import { Shapes } from "./shapes.js";
import * as THREE from "./three.js";

/**
 * A PropSet is the JSON of a stage.Set.
 * @import { Frame, Stage } from "./entities.js"
 * @import { Move } from "./layer.js"
 * @typedef {{id: string, shape: string, size: number[], pos: number[], rot: number[], color: string,
 *   faint?: boolean, coarse?: boolean, teleport?: boolean, mesh?: string, texture?: string, opacity?: number, layer?: number, order?: number,
 *   material?: Material}} Prop
 * @typedef {{url: string, nearest: boolean, cutoff: number}} Material
 * @typedef {{positions: number[], indices: number[], colors?: number[], uvs?: number[]}} MeshData
 * @typedef {{mode: string, position: number[], target: number[], up: number[], fov: number, viewHeight: number}} View
 * @typedef {{camera: View, bounds: {center: number[], radius: number}, props: Prop[], meshes?: Record<string, MeshData>}} PropSet
 * @typedef {{camera: Omit<View, "mode">, bounds: PropSet["bounds"]}} Framing
 */

const towardSun = new THREE.Vector3(-0.4, 0.8, 0.45).normalize();
const shadowTexels = 1024;

/** A canvas that shows a world: from frames of the view feed, or from whole sets, with a second run as a ghost. */
export class Drawing {
  #canvas;
  #renderer;
  #lens;
  #scene = new THREE.Scene();
  #sun = new THREE.DirectionalLight("#fff6e8", 2.1);
  #shapes = new Shapes(() => this.#renderSoon());
  #solid = new Layer(this.#shapes, 1);
  #faint = new Layer(this.#shapes, faintOpacity);
  #ghost = new Layer(this.#shapes, 0.55, "#ff6ec7");
  #pictures = new Pictures(this.#shapes, () => this.#renderSoon());
  #entities = new Entities(this.#shapes, this.#pictures);
  #marker = new Marker();
  /** @type {{from: Framing, to: Framing, props: Prop[], other: Prop[], moves: Move[]} | undefined} */
  #shown;
  /** @type {string | undefined} */
  #selected;
  #fraction = 1;
  #repaint = 0;
  /** @type {((fraction: number) => void) | undefined} is called after each picture */
  onRender;

  /** @param {HTMLCanvasElement} canvas sized by CSS */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#lens = new Lens(canvas, () => this.#renderSoon());
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(shadowTexels);
    this.#sun.shadow.radius = 2;
    this.#scene.background = new THREE.Color("#20262e");
    this.#scene.add(new THREE.HemisphereLight("#e6eeff", "#9a958f", 1.8), this.#sun, this.#sun.target);
    this.#scene.add(this.#solid.group, this.#faint.group, this.#ghost.group, this.#entities.group, this.#pictures.group, this.#marker.mesh);
    new ResizeObserver(() => this.#renderSoon()).observe(canvas);
  }

  /** Returns the keys of the meshes that the next set may leave out. */
  meshKeys() {
    return this.#shapes.meshKeys();
  }

  /**
   * @param {PropSet} set
   * @param {PropSet} [other] a second run, drawn only where it differs
   */
  show(set, other) {
    this.#shapes.add({ ...set.meshes, ...other?.meshes });
    const from = this.#shown?.to ?? set;
    const moves = match(this.#shown?.props ?? [], set.props).map(startOf);
    const apart = other ? match(set.props, other.props).map(differs) : [];
    this.#solid.show(moves.filter((move) => !move.prop.faint && !move.prop.texture));
    this.#pictures.showTiles(set.props);
    this.#faint.show(moves.filter((move) => move.prop.faint));
    this.#ghost.show(match(this.#shown?.other ?? [], other?.props ?? []).filter((_, i) => apart[i]).map(startOf));
    this.#shapes.trim(() => [...set.props, ...(other?.props ?? [])]);
    this.#shown = { from, to: set, props: set.props, other: other?.props ?? [], moves };
  }

  /**
   * Takes the place of show and render. It must be given every frame that is read.
   * @param {Frame} frame
   * @param {Stage} stage its own
   */
  renderFrame(frame, stage) {
    if (stage.looks.length > 0) this.#entities.change(stage);
    this.#entities.place(frame);
    if (this.#shown?.to !== stage) this.#shown = { from: stage, to: stage, props: [], other: [], moves: [] };
    this.render();
  }

  /** @param {number} fraction how far things have come from the previous set */
  render(fraction = 1) {
    cancelAnimationFrame(this.#repaint);
    this.#fraction = fraction;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.#shown || !width || !height) return;
    const density = Math.min(devicePixelRatio, 2);
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (this.#canvas.width !== across || this.#canvas.height !== down) this.#renderer.setSize(across, down, false);

    const { from, to, moves } = this.#shown;
    this.#lens.place(from, to, fraction, width / height);
    for (const layer of [this.#solid, this.#faint, this.#ghost]) layer.place(fraction);
    if (!("looks" in to)) this.#pictures.clear(); // a frame of the feed has listed its own
    for (const move of moves) if (move.prop.texture && !move.prop.layer) this.#pictures.add(move.prop, pose(move, fraction));
    this.#pictures.place(this.#lens.camera);
    this.#marker.mesh.visible = false;
    if (this.#selected !== undefined) {
      const marked = moves.filter((move) => move.prop.id === this.#selected);
      this.#marker.place(marked, this.#shapes, fraction, (point) => this.#lens.heightAt(point) / height);
    }
    this.#placeSun(to.bounds, this.#lens.heightAt(this.#lens.target) * Math.max(width / height, 1));
    this.#renderer.render(this.#scene, this.#lens.camera);
    this.onRender?.(fraction);
  }

  /**
   * Returns the entity at a point of the window. A solid one wins over a sensor in front of it.
   * @param {number} clientX
   * @param {number} clientY
   */
  pick(clientX, clientY) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const point = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    const ray = new THREE.Raycaster();
    ray.setFromCamera(point, this.#lens.camera);
    return this.#ghost.hit(ray) ?? this.#pictures.hit(ray) ?? this.#solid.hit(ray) ?? this.#faint.hit(ray);
  }

  /**
   * Returns how far to the right a point was drawn, from -1 to 1 where it is in view.
   * @param {number[]} position
   */
  across(position) {
    return new THREE.Vector3().fromArray(position).project(this.#lens.camera).x;
  }

  /** Returns the camera as it was last drawn: the JSON of a host.View. */
  view() {
    const { camera, target } = this.#lens;
    const flat = camera instanceof THREE.OrthographicCamera;
    return {
      position: camera.position.toArray(),
      target: target.toArray(),
      up: camera.up.toArray(),
      fov: flat ? 0 : camera.fov,
      viewHeight: flat ? camera.top - camera.bottom : 0,
      width: this.#canvas.clientWidth,
      height: this.#canvas.clientHeight,
    };
  }

  /** @param {string | undefined} id */
  select(id) {
    this.#selected = id;
    this.#renderSoon();
  }

  /** @param {boolean} on */
  setOrbit(on) {
    this.#lens.setOrbit(on);
    this.#renderSoon();
  }

  #renderSoon() {
    cancelAnimationFrame(this.#repaint);
    this.#repaint = requestAnimationFrame(() => this.render(this.#fraction));
  }

  /**
   * Spends the shadow map on the whole world if it is small, or else on what is in view.
   * @param {PropSet["bounds"]} bounds
   * @param {number} viewWidth
   */
  #placeSun(bounds, viewWidth) {
    const whole = bounds.radius <= viewWidth;
    const centre = whole ? new THREE.Vector3().fromArray(bounds.center) : this.#lens.target.clone();
    // Reach and centre move in steps, or the shadows' edges would shimmer.
    const reach = 1.25 ** Math.ceil(Math.log(Math.max(Math.min(bounds.radius, viewWidth), 0.1)) / Math.log(1.25));
    const texel = (2 * reach) / shadowTexels;
    const { shadow, target, position } = this.#sun;
    const facing = shadow.camera.quaternion;
    centre.applyQuaternion(facing.clone().invert()).divideScalar(texel).round().multiplyScalar(texel);
    target.position.copy(centre.applyQuaternion(facing));
    position.copy(centre).addScaledVector(towardSun, 2 * reach);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 2.5 * texel;
  }
}

/**
 * Pairs each prop with its twin in another list: the same part of the same entity.
 * @param {Prop[]} twins
 * @param {Prop[]} props
 */
function match(twins, props) {
  const parts = Map.groupBy(twins.toReversed(), (prop) => prop.id);
  return props.map((prop) => ({ prop, twin: parts.get(prop.id)?.pop() }));
}

/** @param {{prop: Prop, twin?: Prop}} pair */
function startOf({ prop, twin }) {
  return { prop, from: twin && !prop.teleport ? twin : prop };
}

/** @param {{prop: Prop, twin?: Prop}} pair */
function differs({ prop, twin }) {
  return JSON.stringify(prop) !== JSON.stringify(twin);
}
