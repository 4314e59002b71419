import * as THREE from "./three.js";

/**
 * @import { Shapes } from "./shapes.js"
 * @typedef {{id?: string, mesh?: string, color: string, texture?: string, opacity?: number, layer?: number, order?: number}} Painted
 * @typedef {{look: Painted, matrix: THREE.Matrix4, depth: number, height: number}} Sprite
 */

const point = new THREE.Vector3();
const forward = new THREE.Vector3();
const up = new THREE.Vector3();
const color = new THREE.Color();

/** Tiles and sprites, which are unlit and painted in order. */
export class Pictures {
  group = new THREE.Group();
  #shapes;
  #onLoad;
  /** @type {Map<string, THREE.Texture>} */
  #textures = new Map();
  /** @type {Map<string, THREE.MeshBasicMaterial>} */
  #materials = new Map();
  /** @type {Map<string, THREE.Mesh>} */
  #patches = new Map();
  /** @type {Sprite[]} of which the first #count are this frame's */
  #sprites = [];
  #count = 0;
  /** @type {Sprite[]} */
  #sorted = [];
  /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial[]>} */
  #batch = new THREE.Mesh(quads(64), []);

  /**
   * @param {Shapes} shapes
   * @param {() => void} onLoad is told when an image has come
   */
  constructor(shapes, onLoad) {
    this.#shapes = shapes;
    this.#onLoad = onLoad;
    this.#batch.frustumCulled = false;
    this.group.add(this.#batch);
  }

  /** @param {Painted[]} looks of which those with a layer are the level's tiles, in order */
  showTiles(looks) {
    const before = this.#patches;
    this.#patches = new Map();
    for (const [i, look] of looks.entries()) {
      if (!look.layer) continue;
      const geometry = this.#shapes.of({ shape: "mesh", mesh: look.mesh, size: [] });
      const material = this.#material(look.texture, look.color, look.opacity);
      const key = `${look.layer} ${geometry?.id} ${material.uuid}`;
      if (!geometry || this.#patches.has(key)) continue;
      const mesh = before.get(key) ?? new THREE.Mesh(geometry, material);
      if (!before.delete(key)) this.group.add(mesh);
      mesh.renderOrder = look.layer + i / looks.length - 1e6;
      this.#patches.set(key, mesh);
    }
    for (const mesh of before.values()) mesh.removeFromParent();
  }

  /** Starts a frame's list of sprites. */
  clear() {
    this.#count = 0;
  }

  /**
   * @param {Painted} look
   * @param {THREE.Matrix4} matrix
   */
  add(look, matrix) {
    this.#sprites[this.#count] ??= { look, matrix: new THREE.Matrix4(), depth: 0, height: 0 };
    const sprite = this.#sprites[this.#count++];
    sprite.look = look;
    sprite.matrix.copy(matrix);
  }

  /**
   * Sorts the sprites as package stage does, into one call for each run of a texture.
   * @param {THREE.OrthographicCamera | THREE.PerspectiveCamera} camera
   */
  place(camera) {
    forward.set(0, 0, -1).applyQuaternion(camera.quaternion);
    up.set(0, 1, 0).applyQuaternion(camera.quaternion);
    const sprites = this.#sprites.slice(0, this.#count);
    for (const sprite of sprites) {
      point.setFromMatrixPosition(sprite.matrix);
      sprite.depth = Math.round(point.dot(forward) * 1024); // a camera that looks straight down does so only nearly
      sprite.height = point.dot(up);
    }
    this.#sorted = sprites.sort((a, b) => (a.look.order ?? 0) - (b.look.order ?? 0) || b.depth - a.depth || b.height - a.height);
    const batch = this.#batch;
    if (4 * sprites.length > batch.geometry.attributes.position.count) {
      batch.geometry.dispose();
      batch.geometry = quads(2 * sprites.length);
    }
    const { geometry } = batch;
    const { position, uv, color: colors } = geometry.attributes;
    geometry.clearGroups();
    geometry.boundingSphere = null;
    batch.material = [];
    batch.renderOrder = -1e6; // before whatever else is seen through
    for (const [i, { look, matrix }] of sprites.entries()) {
      const own = this.#shapes.of({ shape: "mesh", mesh: look.mesh, size: [] })?.attributes;
      if (!own) continue;
      color.set(look.color);
      for (let k = 0; k < 4; k++) {
        point.fromBufferAttribute(own.position, k).applyMatrix4(matrix);
        position.setXYZ(4 * i + k, point.x, point.y, point.z);
        uv.setXY(4 * i + k, own.uv.getX(k), own.uv.getY(k));
        colors.setXYZW(4 * i + k, color.r, color.g, color.b, look.opacity ?? 1);
      }
      const material = this.#material(look.texture);
      if (material === batch.material.at(-1)) geometry.groups[geometry.groups.length - 1].count += 6;
      else geometry.addGroup(6 * i, 6, batch.material.push(material) - 1);
    }
    position.needsUpdate = uv.needsUpdate = colors.needsUpdate = sprites.length > 0;
  }

  /**
   * Returns the id of the topmost sprite on a ray.
   * @param {THREE.Raycaster} ray
   */
  hit(ray) {
    const faces = ray.intersectObject(this.#batch, false).map((hit) => hit.faceIndex ?? 0);
    return this.#sorted[Math.floor(Math.max(...faces) / 2)]?.look.id;
  }

  /**
   * With no tint, it is for sprites, whose corners have the colours.
   * @param {string} [texture]
   * @param {string} [tint]
   * @param {number} [opacity]
   */
  #material(texture = "", tint, opacity = 1) {
    const key = tint ? `${texture} ${tint} ${opacity}` : texture;
    let material = this.#materials.get(key);
    if (material) return material;
    material = new THREE.MeshBasicMaterial({
      map: this.#texture(texture),
      color: tint ?? "#ffffff",
      vertexColors: !tint,
      opacity,
      transparent: true,
      depthWrite: false,
      side: THREE.DoubleSide,
      forceSinglePass: true,
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -4,
    });
    // With antialiasing, a pixel on a tile's edge would otherwise read the next tile of the image.
    material.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader.replace("#include <uv_pars_vertex>", "uniform mat3 mapTransform;\ncentroid out vec2 vMapUv;");
      shader.fragmentShader = shader.fragmentShader.replace("#include <uv_pars_fragment>", "centroid in vec2 vMapUv;");
    };
    this.#materials.set(key, material);
    return material;
  }

  /** @param {string} name an address, and after # a colour to leave out */
  #texture(name) {
    const known = this.#textures.get(name);
    if (known) return known;
    const texture = new THREE.Texture();
    Object.assign(texture, { magFilter: THREE.NearestFilter, minFilter: THREE.NearestFilter, generateMipmaps: false, flipY: false });
    texture.colorSpace = THREE.SRGBColorSpace;
    this.#textures.set(name, texture);
    load(name).then((image) => {
      Object.assign(texture, { image, needsUpdate: true });
      this.#onLoad();
    }, (error) => console.error(`${name}: ${error}`));
    return texture;
  }
}

/** @param {string} name */
export async function load(name) {
  const [address, transparent] = name.split("#");
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const image = await createImageBitmap(await response.blob(), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  if (!transparent) return image;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(image.width, image.height).getContext("2d"));
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const [{ data }, unwanted] = [pixels, Number.parseInt(transparent, 16)];
  for (let i = 0; i < data.length; i += 4) {
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === unwanted) data[i + 3] = 0;
  }
  return pixels;
}

/** @param {number} count */
function quads(count) {
  const geometry = new THREE.BufferGeometry().setIndex(Array.from({ length: 6 * count }, (_, i) => 4 * Math.floor(i / 6) + [0, 2, 1, 0, 3, 2][i % 6]));
  for (const [name, size] of Object.entries({ position: 3, uv: 2, color: 4 })) {
    geometry.setAttribute(name, new THREE.Float32BufferAttribute(4 * count * size, size));
  }
  return geometry;
}
