attribute vec3 paint;

varying vec3 vPosition;
varying vec3 vNormal;
varying vec3 vPaint;
varying vec2 vUv;
varying vec3 vTint;
varying float vSwell;
varying float vShift;
varying float vHollow;
varying float vHeight;

// The model's lowest Y, and its height.
uniform vec2 heights;

void main() {
  // The records open with one texel for each instance: its tint, and where its stack begins.
  vec4 header = texelAt(gl_InstanceID);

  cursor = int(header.w);
  vPosition = position;
  vNormal = normal;
  vSwell = deform(vPosition, vNormal);
  vShift = shift;
  vHollow = hollow;
  vPaint = paint;
  vUv = uv;
  vTint = header.rgb;
  vHeight = (position.y - heights.x) / heights.y;
  gl_Position = projectionMatrix * viewMatrix * vec4(vPosition, 1.0);

#ifdef WIRE
  // Toward the eye, or the edges would sink into their own triangles.
  gl_Position.z -= 2e-5 * gl_Position.w;
#endif
}
