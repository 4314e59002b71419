import { pose } from "./layer.js";
import * as THREE from "./three.js";

/**
 * @import { Move } from "./layer.js"
 * @import { Shapes } from "./shapes.js"
 */

/** Brackets at the corners of the box around some props, seen through everything. */
export class Marker {
  mesh = new THREE.InstancedMesh(
    new THREE.BoxGeometry(),
    new THREE.MeshBasicMaterial({ color: "#ffd479", depthTest: false, transparent: true }),
    8 * 3,
  );

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = 1;
  }

  /**
   * @param {Move[]} moves
   * @param {Shapes} shapes
   * @param {number} fraction
   * @param {(point: THREE.Vector3) => number} pixelAt the size of a pixel in the world
   */
  place(moves, shapes, fraction, pixelAt) {
    const box = new THREE.Box3();
    for (const move of moves) {
      const geometry = shapes.of(move.prop);
      if (!geometry?.boundingBox) geometry?.computeBoundingBox();
      const matrix = pose(move, fraction);
      const { shape, size } = move.prop;
      if (shape === "sphere") { // a rolling ball needs no more room than one at rest
        const centre = new THREE.Vector3().setFromMatrixPosition(matrix);
        matrix.identity().scale(new THREE.Vector3().setScalar(Math.max(...size))).setPosition(centre);
      }
      if (geometry?.boundingBox) box.union(geometry.boundingBox.clone().applyMatrix4(matrix));
    }
    this.mesh.visible = !box.isEmpty();
    const pixel = pixelAt(box.getCenter(new THREE.Vector3()));
    const size = box.expandByScalar(4 * pixel).getSize(new THREE.Vector3());
    for (let corner = 0; corner < 8; corner++) {
      const point = [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? box.max : box.min).getComponent(axis));
      for (let axis = 0; axis < 3; axis++) {
        const length = Math.min(size.getComponent(axis) / 4, 18 * pixel);
        const [x, y, z] = point.with(axis, point[axis] + ((corner >> axis) & 1 ? -length : length) / 2);
        const [w, h, d] = [2 * pixel, 2 * pixel, 2 * pixel].with(axis, length + 2 * pixel);
        this.mesh.setMatrixAt(corner * 3 + axis, new THREE.Matrix4().makeScale(w, h, d).setPosition(x, y, z));
      }
    }
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}
