import * as THREE from "./three.js";

/** @import { Framing } from "./draw.js" */

// A canvas narrower than this shows more above and below, rather than less at the sides.
const framedAspect = 1.6;

/** @param {number[]} xyz */
const vector = (xyz) => new THREE.Vector3().fromArray(xyz);
/** @param {number} fov in degrees */
const heightAtUnitDistance = (fov) => 2 * Math.tan((fov * Math.PI) / 360);

/** The camera: the scene's own, or one that the pointer orbits. */
export class Lens {
  #perspective = new THREE.PerspectiveCamera();
  #orthographic = new THREE.OrthographicCamera();
  #orbiting = new THREE.PerspectiveCamera();
  #controls;
  #aimed = false;
  /** @type {THREE.PerspectiveCamera | THREE.OrthographicCamera} */
  camera = this.#perspective;
  target = new THREE.Vector3();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onMove
   */
  constructor(canvas, onMove) {
    this.#controls = new THREE.OrbitControls(this.#orbiting, canvas);
    this.#controls.enabled = false;
    this.#controls.addEventListener("change", onMove);
  }

  /** @param {boolean} on */
  setOrbit(on) {
    this.#aimed &&= on;
    this.#controls.enabled = on;
  }

  /**
   * Returns how much of the world the picture's height covers at a point.
   * @param {THREE.Vector3} point
   */
  heightAt(point) {
    const camera = this.camera;
    if (camera instanceof THREE.OrthographicCamera) return camera.top - camera.bottom;
    return camera.position.distanceTo(point) * heightAtUnitDistance(camera.fov);
  }

  /**
   * @param {Framing} from
   * @param {Framing} to
   * @param {number} fraction
   * @param {number} aspect
   */
  place(from, to, fraction, aspect) {
    const { viewHeight, fov, up } = to.camera;
    this.camera = viewHeight ? this.#orthographic : this.#perspective;
    this.camera.position.lerpVectors(vector(from.camera.position), vector(to.camera.position), fraction);
    this.target.lerpVectors(vector(from.camera.target), vector(to.camera.target), fraction);
    this.camera.up.fromArray(up);
    this.camera.lookAt(this.target);
    const widen = Math.max(framedAspect / aspect, 1);
    const half = (widen * viewHeight) / 2;
    Object.assign(this.#orthographic, { top: half, bottom: -half, left: -half * aspect, right: half * aspect });
    this.#perspective.fov = (360 / Math.PI) * Math.atan((widen * heightAtUnitDistance(fov)) / 2);
    if (this.#controls.enabled) {
      if (!this.#aimed) this.#startOrbit();
      this.camera = this.#orbiting;
      this.target.copy(this.#controls.target);
    }
    this.#perspective.aspect = this.#orbiting.aspect = aspect;
    const distance = this.camera.position.distanceTo(this.target);
    this.camera.near = Math.min(Math.max(distance / 100, 0.01), 1);
    this.camera.far = this.camera.position.distanceTo(vector(to.bounds.center)) + 2 * to.bounds.radius + 10;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }

  /** The orbit begins where the scene's camera stands. A flat view is tilted, to show its depth. */
  #startOrbit() {
    this.#aimed = true;
    this.#orbiting.fov = this.#perspective.fov;
    this.#orbiting.position.copy(this.camera.position);
    if (this.camera === this.#orthographic) {
      const distance = (1.15 * this.heightAt(this.target)) / heightAtUnitDistance(this.#orbiting.fov);
      this.#orbiting.position.sub(this.target).normalize().addScaledVector(this.camera.up, -0.8);
      this.#orbiting.position.setLength(distance).add(this.target);
    }
    this.#controls.target.copy(this.target);
    this.#controls.update();
  }
}
