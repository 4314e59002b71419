import { load } from "./pictures.js";
import * as THREE from "./three.js";

/** @import { Material, Prop, MeshData } from "./draw.js" */

const meshesKept = 256;
const repeatWrapping = 1000; // THREE.RepeatWrapping

/** The geometry of props. Each built-in shape fills a unit cube, so that a prop's size is its scale. */
export class Shapes {
  /** @type {Map<string, THREE.BufferGeometry>} */
  #solids = new Map([
    ["box", /** @type {THREE.BufferGeometry} */ (new THREE.BoxGeometry())],
    ["sphere", new THREE.SphereGeometry(0.5, 20, 12)],
    ["cylinder", new THREE.CylinderGeometry(0.5, 0.5, 1, 24)],
    ["cone", new THREE.ConeGeometry(0.5, 1, 24)],
    ["coarse sphere", new THREE.SphereGeometry(0.5, 10, 6)],
    ["coarse cylinder", new THREE.CylinderGeometry(0.5, 0.5, 1, 8)],
    ["coarse cone", new THREE.ConeGeometry(0.5, 1, 8)],
  ]);
  /** @type {Map<string, THREE.BufferGeometry>} */
  #meshes = new Map();

  /** @type {Map<THREE.BufferGeometry, Map<string, THREE.BufferGeometry>>} each geometry's copies, by their material's address */
  #dressed = new Map();
  /** @type {Map<string, THREE.Texture>} */
  #textures = new Map();
  #onLoad;

  /** @param {() => void} [onLoad] is told when a material's image has come */
  constructor(onLoad) {
    this.#onLoad = onLoad;
  }

  meshKeys() {
    return [...this.#meshes.keys()];
  }

  /** @param {Record<string, MeshData>} meshes */
  add(meshes) {
    for (const [key, { positions, indices, colors, uvs }] of Object.entries(meshes)) {
      if (this.#meshes.has(key)) continue;
      const geometry = new THREE.BufferGeometry().setIndex(indices);
      geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
      if (uvs) geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2));
      if (colors) {
        const linear = colors.map((c) => c ** 2.2);
        geometry.setAttribute("color", new THREE.Float32BufferAttribute(linear, 3));
      }
      geometry.computeVertexNormals();
      this.#meshes.set(key, geometry);
    }
  }

  /**
   * Forgets the meshes that no prop uses, once there are many.
   * @param {() => {mesh?: string}[]} props
   */
  trim(props) {
    if (this.#meshes.size <= meshesKept) return;
    const used = new Set(props().map((prop) => prop.mesh));
    for (const [key, geometry] of this.#meshes) {
      if (used.has(key)) continue;
      geometry.dispose();
      for (const copy of this.#dressed.get(geometry)?.values() ?? []) copy.dispose();
      this.#dressed.delete(geometry);
      this.#meshes.delete(key);
    }
  }

  /**
   * Props are drawn in one call for each geometry, so each material has a copy, with its settings in userData.
   * @param {Pick<Prop, "shape" | "size" | "mesh" | "coarse" | "material">} prop
   */
  of(prop) {
    const bare = this.#bare(prop);
    if (!bare || !prop.material) return bare;
    const copies = this.#dressed.get(bare) ?? new Map();
    this.#dressed.set(bare, copies);
    /** @type {THREE.BufferGeometry | undefined} */
    let copy = copies.get(prop.material.url);
    if (copy) return copy;
    copy = bare.clone();
    copy.userData = { material: { map: this.#texture(prop.material), alphaTest: prop.material.cutoff } };
    if (prop.shape === "sphere" || prop.shape === "capsule") copy.rotateY(-Math.PI / 2); // the seam goes to the back
    if (prop.shape === "cylinder" || prop.shape === "cone") copy.rotateY(Math.PI);
    const { uv } = copy.attributes;
    if (prop.shape !== "mesh") for (let i = 0; i < uv.count; i++) uv.setY(i, 1 - uv.getY(i)); // the top row goes at the top
    copies.set(prop.material.url, copy);
    return copy;
  }

  /** @param {Material} material */
  #texture({ url, nearest }) {
    const known = this.#textures.get(url);
    if (known) return known;
    const texture = new THREE.Texture();
    Object.assign(texture, { wrapS: repeatWrapping, wrapT: repeatWrapping, flipY: false, anisotropy: nearest ? 1 : 4, colorSpace: THREE.SRGBColorSpace });
    if (nearest) texture.magFilter = THREE.NearestFilter;
    this.#textures.set(url, texture);
    load(url).then((image) => {
      Object.assign(texture, { image, needsUpdate: true });
      this.#onLoad?.();
    }, (error) => console.error(`${url}: ${error}`));
    return texture;
  }

  /** @param {Pick<Prop, "shape" | "size" | "mesh" | "coarse">} prop */
  #bare(prop) {
    if (prop.shape === "mesh") return this.#meshes.get(prop.mesh ?? "");
    if (prop.shape === "capsule") return this.#capsule(prop.size[1] / prop.size[0], prop.coarse);
    return this.#solids.get(prop.coarse && prop.shape !== "box" ? `coarse ${prop.shape}` : prop.shape);
  }

  /**
   * Scaling would stretch a capsule's ends, so each proportion has a geometry of its own.
   * @param {number} ratio height over width
   * @param {boolean} [coarse]
   */
  #capsule(ratio, coarse = false) {
    const height = Math.round(Math.min(Math.max(ratio || 1, 1), 32) * 4) / 4;
    const key = `capsule ${height} ${coarse}`;
    if (!this.#solids.has(key)) {
      this.#solids.set(key, new THREE.CapsuleGeometry(0.5, height - 1, coarse ? 2 : 6, coarse ? 10 : 20).scale(1, 1 / height, 1));
    }
    return this.#solids.get(key);
  }
}
