// Casts rays at a turning mesh.
import { Mesh, Raycaster, TorusKnotGeometry, Vector3 } from 'three';
import { prng, mix, mixRounded } from './_util.js';

export function run(n) {
  const next = prng(215);
  const mesh = new Mesh(new TorusKnotGeometry(2, 0.6, 96, 12)), caster = new Raycaster();
  let h = 0;
  for (let i = 0; i < n; i++) {
    mesh.rotation.set(i / 7, i / 11, 0);
    mesh.updateMatrixWorld();
    caster.set(new Vector3(next(400) / 100 - 2, next(400) / 100 - 2, 9), new Vector3(0, 0, -1));
    for (const hit of caster.intersectObject(mesh)) h = mixRounded(mix(h, hit.faceIndex), hit.distance, 1000);
  }
  return h >>> 0;
}
