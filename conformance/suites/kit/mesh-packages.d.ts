// Types for the two mesh packages, which ship none.

declare module 'bunny' {
  const mesh: { positions: number[][]; cells: number[][] };
  export default mesh;
}

declare module 'teapot' {
  const mesh: { positions: number[][]; cells: number[][] };
  export default mesh;
}
