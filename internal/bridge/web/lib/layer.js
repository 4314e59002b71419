import * as THREE from "./three.js";

/**
 * @import { Prop } from "./draw.js"
 * @import { Shapes } from "./shapes.js"
 * @typedef {{prop: Prop, from: Prop}} Move a prop, and where it stood in the previous set
 * @typedef {{mesh: THREE.InstancedMesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>, moves: Move[]}} Batch
 */

export const faintOpacity = 0.35;

const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();
const nextPosition = new THREE.Vector3();
const nextRotation = new THREE.Quaternion();
const matrix = new THREE.Matrix4();
const color = new THREE.Color();

/**
 * Returns a prop's matrix part of the way through its move. The next call overwrites it.
 * @param {Move} move
 * @param {number} fraction
 */
export function pose({ prop, from }, fraction) {
  position.fromArray(from.pos).lerp(nextPosition.fromArray(prop.pos), fraction);
  rotation.fromArray(from.rot).slerp(nextRotation.fromArray(prop.rot), fraction);
  return matrix.compose(position, rotation, scale.fromArray(prop.size));
}

/** Props of one opacity, drawn in one call for each geometry. */
export class Layer {
  group = new THREE.Group();
  /** @type {Map<THREE.BufferGeometry, Batch>} */
  #batches = new Map();
  #shapes;
  #opacity;
  #tint;

  /**
   * @param {Shapes} shapes
   * @param {number} opacity
   * @param {string} [tint] replaces the props' colours, and shows through whatever is in front
   */
  constructor(shapes, opacity, tint) {
    this.#shapes = shapes;
    this.#opacity = opacity;
    this.#tint = tint;
  }

  /** @param {Move[]} moves */
  show(moves) {
    const groups = Map.groupBy(moves, (move) => this.#shapes.of(move.prop));
    for (const [geometry, { mesh }] of this.#batches) {
      const count = groups.get(geometry)?.length ?? 0;
      if (count <= mesh.instanceMatrix.count && (count > 0 || !mesh.material.flatShading)) {
        mesh.count = 0;
        this.#batches.set(geometry, { mesh, moves: [] });
        continue;
      }
      mesh.removeFromParent().dispose();
      mesh.material.dispose();
      this.#batches.delete(geometry);
    }
    for (const [geometry, group] of groups) {
      if (!geometry) continue;
      const mesh = this.#batches.get(geometry)?.mesh ?? newInstances(geometry, 2 * group.length, group[0].prop.shape === "mesh", this.#opacity, this.#tint);
      if (!mesh.parent) this.group.add(mesh);
      mesh.count = group.length;
      for (const [i, { prop }] of group.entries()) {
        mesh.setColorAt(i, color.set(this.#tint ?? (mesh.material.vertexColors ? "#ffffff" : prop.color)));
      }
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
      this.#batches.set(geometry, { mesh, moves: group });
    }
  }

  /** @param {number} fraction */
  place(fraction) {
    for (const { mesh, moves } of this.#batches.values()) {
      for (const [i, move] of moves.entries()) mesh.setMatrixAt(i, pose(move, fraction));
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  /**
   * Returns the id of the nearest prop on a ray.
   * @param {THREE.Raycaster} ray
   */
  hit(ray) {
    const [nearest] = ray.intersectObjects(this.group.children, false);
    if (!(nearest?.object instanceof THREE.InstancedMesh)) return undefined;
    return this.#batches.get(nearest.object.geometry)?.moves[nearest.instanceId ?? 0].prop.id;
  }
}

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {number} capacity
 * @param {boolean} faceted
 * @param {number} opacity
 * @param {string} [tint]
 */
export function newInstances(geometry, capacity, faceted, opacity, tint) {
  const solid = opacity === 1;
  const material = new THREE.MeshLambertMaterial({
    opacity,
    transparent: !solid,
    depthWrite: solid,
    depthTest: !tint,
    flatShading: faceted,
    vertexColors: !tint && geometry.hasAttribute("color"),
    ...(!tint && geometry.userData.material),
    ...(faceted && { side: THREE.DoubleSide }),
  });
  material.alphaTest *= opacity;
  const mesh = new THREE.InstancedMesh(geometry, material, capacity);
  mesh.castShadow = mesh.receiveShadow = solid;
  mesh.frustumCulled = false;
  return mesh;
}
