import { faintOpacity, newInstances } from "./layer.js";
import * as THREE from "./three.js";

/**
 * @import { Framing, MeshData, Prop } from "./draw.js"
 * @import { Pictures } from "./pictures.js"
 * @import { Shapes } from "./shapes.js"
 * @typedef {Omit<Prop, "id" | "teleport"> & {upright?: boolean, joint?: number}} Part
 * @typedef {Framing & {looks: readonly {entity: number, parts: Part[]}[], meshes: Record<string, MeshData>}} Stage
 * @typedef {{entities: Float64Array, poses: Float32Array, joints: Float32Array, jointStarts: Int32Array}} Frame
 * @typedef {{part: Part, offset: THREE.Vector3, turn: THREE.Quaternion, axes: THREE.Vector3[], ratio: number,
 *   batch?: Batch, slot: number}} Instance axes are those of the part in its entity's frame, as long as it is
 */

const poseSize = 11;
const jointSize = 7;
const identity = Float32Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0);

const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();
const limbTurn = new THREE.Quaternion();
const size = new THREE.Vector3();
const scratch = new THREE.Vector3();
const matrix = new THREE.Matrix4();
const color = new THREE.Color();

/** The entities of the view feed. A part becomes an instance when its look changes, and is only moved in other frames. */
export class Entities {
  group = new THREE.Group();
  #shapes;
  #pictures;
  /** @type {Map<number, Instance[]>} by handle */
  #instances = new Map();
  /** @type {Map<string, Batch>} */
  #batches = new Map();

  /**
   * @param {Shapes} shapes
   * @param {Pictures} pictures
   */
  constructor(shapes, pictures) {
    this.#pictures = pictures;
    this.#shapes = shapes;
  }

  /** @param {Stage} stage */
  change({ looks, meshes }) {
    this.#shapes.add(meshes);
    for (const { entity, parts } of looks) {
      for (const instance of this.#instances.get(entity) ?? []) instance.batch?.remove(instance);
      if (entity === 0) this.#pictures.showTiles(parts);
      if (parts.length > 0) this.#instances.set(entity, parts.map(newInstance));
      else this.#instances.delete(entity);
    }
    for (const [key, batch] of this.#batches) {
      if (batch.mesh.count > 0 || !batch.mesh.material.flatShading) continue; // the few built-in shapes will be needed again
      batch.dispose();
      this.#batches.delete(key);
    }
    this.#shapes.trim(() => [...this.#instances.values()].flat().map((instance) => instance.part));
  }

  /** @param {Frame} frame */
  place({ entities, poses, joints, jointStarts }) {
    this.#pictures.clear();
    this.#pose(0, identity, 0); // the scenery
    for (let i = 0; i < entities.length; i++) this.#pose(entities[i], poses, i * poseSize);
    for (let i = 0; i + 1 < jointStarts.length; i++) {
      if (jointStarts[i] < jointStarts[i + 1]) this.#poseLimbs(entities[i], poses, i * poseSize, joints, jointStarts[i]);
    }
  }

  /**
   * Puts the parts that are on joints where package stage would.
   * @param {number} entity
   * @param {Float32Array} poses
   * @param {number} at
   * @param {Float32Array} joints
   * @param {number} first the entity's first joint
   */
  #poseLimbs(entity, poses, at, joints, first) {
    const instances = this.#instances.get(entity);
    if (!instances) return;
    rotation.fromArray(poses, at + 3).normalize();
    scale.fromArray(poses, at + 7);
    const uniform = scale.x === scale.y && scale.y === scale.z;
    for (const instance of instances) {
      const { part, offset, turn, axes } = instance;
      if (part.joint === undefined) continue;
      const joint = (first + part.joint) * jointSize;
      limbTurn.fromArray(joints, joint + 3);
      position.copy(offset).applyQuaternion(limbTurn).add(scratch.fromArray(joints, joint));
      position.multiply(scale).applyQuaternion(rotation).add(scratch.fromArray(poses, at));
      if (uniform) size.fromArray(part.size).multiplyScalar(Math.abs(scale.x));
      else for (let i = 0; i < 3; i++) size.setComponent(i, scratch.copy(axes[i]).applyQuaternion(limbTurn).multiply(scale).length());
      // A limb keeps the geometry of its own proportions, which a stretched entity would change in every frame.
      if (!instance.batch) this.#batch(instance, part.size[1] / part.size[0]);
      instance.batch?.move(instance, matrix.compose(position, limbTurn.premultiply(rotation).multiply(turn), size));
    }
  }

  /**
   * Puts an entity's parts where package stage would.
   * @param {number} entity
   * @param {Float32Array} poses
   * @param {number} at
   */
  #pose(entity, poses, at) {
    const instances = this.#instances.get(entity);
    if (!instances) return;
    for (const instance of instances) {
      const { part, offset, turn, axes } = instance;
      if (part.layer || part.joint !== undefined) continue; // tiles never move, and limbs follow their joints
      rotation.fromArray(part.upright ? identity : poses, (part.upright ? 0 : at) + 3).normalize();
      scale.fromArray(part.upright ? identity : poses, (part.upright ? 0 : at) + 7);
      position.copy(offset).multiply(scale).applyQuaternion(rotation).add(scratch.fromArray(poses, at));
      for (let i = 0; i < 3; i++) size.setComponent(i, scratch.copy(axes[i]).multiply(scale).length());
      if (part.texture) {
        this.#pictures.add(part, matrix.compose(position, rotation.multiply(turn), size));
        continue;
      }
      const ratio = part.shape === "capsule" ? size.y / size.x || 1 : 1; // which chooses a capsule's geometry
      if (ratio !== instance.ratio) this.#batch(instance, ratio);
      instance.batch?.move(instance, matrix.compose(position, rotation.multiply(turn), size));
    }
  }

  /**
   * @param {Instance} instance
   * @param {number} ratio
   */
  #batch(instance, ratio) {
    const { shape, mesh, coarse, material, faint = false } = instance.part;
    const geometry = this.#shapes.of({ shape, mesh, coarse, material, size: [1, ratio, 1] });
    instance.ratio = ratio;
    if (!geometry || geometry === instance.batch?.mesh.geometry) return;
    const key = `${geometry.id} ${faint}`;
    const batch = this.#batches.get(key) ?? new Batch(this.group, geometry, shape === "mesh", faint ? faintOpacity : 1);
    this.#batches.set(key, batch);
    instance.batch?.remove(instance);
    batch.add(instance);
  }
}

/**
 * @param {Part} part
 * @returns {Instance}
 */
function newInstance(part) {
  const turn = new THREE.Quaternion().fromArray(part.rot);
  const axes = part.size.map((length, i) => new THREE.Vector3().setComponent(i, length).applyQuaternion(turn));
  return { part, offset: new THREE.Vector3().fromArray(part.pos), turn, axes, ratio: Number.NaN, batch: undefined, slot: 0 };
}

/** The instances of one geometry and opacity, which are drawn in one call. */
class Batch {
  /** @type {Instance[]} by slot */
  #instances = [];
  #group;

  /**
   * @param {THREE.Group} group
   * @param {THREE.BufferGeometry} geometry
   * @param {boolean} faceted
   * @param {number} opacity
   */
  constructor(group, geometry, faceted, opacity) {
    this.mesh = newInstances(geometry, 16, faceted, opacity);
    this.#group = group.add(this.mesh);
  }

  /** @param {Instance} instance */
  add(instance) {
    const slot = this.#instances.push(instance) - 1;
    if (slot === this.mesh.instanceMatrix.count) this.#grow();
    this.mesh.count = slot + 1;
    this.#put(instance, slot);
  }

  /**
   * The last instance takes its slot.
   * @param {Instance} instance
   */
  remove(instance) {
    const last = /** @type {Instance} */ (this.#instances.pop());
    this.mesh.count = this.#instances.length;
    instance.batch = undefined;
    if (last === instance) return;
    this.mesh.instanceMatrix.array.copyWithin(16 * instance.slot, 16 * last.slot, 16 * (last.slot + 1));
    this.#put(last, instance.slot);
  }

  /**
   * @param {Instance} instance
   * @param {THREE.Matrix4} to
   */
  move(instance, to) {
    this.mesh.setMatrixAt(instance.slot, to);
    this.mesh.instanceMatrix.needsUpdate = true;
  }

  dispose() {
    this.mesh.removeFromParent().dispose();
    this.mesh.material.dispose();
  }

  /**
   * @param {Instance} instance
   * @param {number} slot
   */
  #put(instance, slot) {
    this.#instances[slot] = Object.assign(instance, { batch: this, slot });
    this.mesh.setColorAt(slot, color.set(this.mesh.material.vertexColors ? "#ffffff" : instance.part.color));
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  #grow() {
    const { geometry, material, instanceMatrix } = this.mesh;
    this.dispose();
    this.mesh = newInstances(geometry, 2 * instanceMatrix.count, material.flatShading, material.opacity);
    this.mesh.instanceMatrix.array.set(instanceMatrix.array);
    this.#group.add(this.mesh);
    for (const [slot, instance] of this.#instances.entries()) this.#put(instance, slot);
  }
}
