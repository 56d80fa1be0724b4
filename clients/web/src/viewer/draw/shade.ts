// Soft shadows from above, for a studio with dents in it: they show what touches what, and how
// high a dragged thing is. Only the faces that turn from the light cast them, so that no surface
// speckles itself, and a sheet of snow costs no pixels.

import {
  type Box3,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  OrthographicCamera,
  type Scene,
  Sphere,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** The three.js layer of the meshes that cast. */
export const CASTERS = 1;

/** Few texels, since their blur is the shadows' softness. */
const SIDE = 384;
const TOWARD_LIGHT = new Vector3(-0.4, 1, 0.15).normalize();

/** In radii of the content: how far above it a thing still casts. */
const HEADROOM = 4;

export class Shade {
  shown = false;

  private readonly camera = new OrthographicCamera();
  private readonly depths = Object.assign(new DepthTexture(SIDE, SIDE), {
    compareFunction: LessEqualCompare,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
  });
  private readonly target = new WebGLRenderTarget(SIDE, SIDE, { depthTexture: this.depths });

  readonly uniforms = {
    shadeDepths: { value: this.depths },
    shadeMatrix: { value: new Matrix4() },
    shadeLight: { value: TOWARD_LIGHT },
  };

  constructor() {
    this.camera.layers.set(CASTERS);
  }

  surround(content: Box3): void {
    const { camera } = this;
    const { center, radius } = content.getBoundingSphere(new Sphere());
    const half = Math.max(radius, 1e-6);

    Object.assign(camera, { left: -half, right: half, bottom: -half, top: half });
    Object.assign(camera, { near: 0, far: (HEADROOM + 1) * half });
    camera.position.copy(center).addScaledVector(TOWARD_LIGHT, HEADROOM * half);
    camera.lookAt(center);
    camera.updateMatrixWorld();
    camera.updateProjectionMatrix();
    this.uniforms.shadeMatrix.value.multiplyMatrices(
      camera.projectionMatrix,
      camera.matrixWorldInverse,
    );
  }

  /** Call it before each picture. */
  draw(renderer: WebGLRenderer, scene: Scene): void {
    if (this.shown) {
      renderer.setRenderTarget(this.target);
      renderer.render(scene, this.camera);
      renderer.setRenderTarget(null);
    }
  }
}
