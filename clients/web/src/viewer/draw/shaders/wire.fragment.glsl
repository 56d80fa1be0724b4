// The edges of a mesh collider, in the overlay's yellow.
void main() {
  gl_FragColor = vec4(1.0, 0.88, 0.4, 0.35);
}
