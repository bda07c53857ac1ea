// A stacking toy on a rug. Its rings wobble, and light up under the pointer.
import { Canvas, useFrame, useLoader } from '@react-three/fiber';
import { type ReactElement, StrictMode, Suspense, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { type Group, SRGBColorSpace, TextureLoader } from 'three';
import rugUrl from './assets/rug.jpg';
import './style.css';

const COLORS = ['#e4572e', '#f3a712', '#7fb800', '#00a6ed', '#7b4bb7'];

function Ring({ level, color }: { level: number; color: string }): ReactElement {
  const group = useRef<Group>(null!);
  const [isHovered, setHovered] = useState(false);
  useFrame(({ clock }) => {
    group.current.rotation.x = 0.03 * level * Math.sin(2 * clock.elapsedTime + level);
    group.current.rotation.z = 0.03 * level * Math.cos(2 * clock.elapsedTime + level);
  });
  return (
    <group ref={group} position-y={0.24 + 0.46 * level}>
      <mesh
        rotation-x={Math.PI / 2}
        castShadow
        receiveShadow
        onPointerOver={() => setHovered(true)}
        onPointerOut={() => setHovered(false)}
      >
        <torusGeometry args={[0.95 - 0.14 * level, 0.23, 20, 56]} />
        <meshStandardMaterial color={isHovered ? 'white' : color} roughness={0.35} />
      </mesh>
    </group>
  );
}

function Rug(): ReactElement {
  const map = useLoader(TextureLoader, rugUrl);
  return (
    <mesh rotation-x={-Math.PI / 2} receiveShadow>
      <circleGeometry args={[3, 64]} />
      <meshLambertMaterial map={map} map-colorSpace={SRGBColorSpace} />
    </mesh>
  );
}

function App(): ReactElement {
  return (
    <Canvas
      flat
      shadows="percentage"
      camera={{ position: [0, 3.8, 7], fov: 38 }}
      onCreated={({ camera }) => camera.lookAt(0, 0.9, 0)}
    >
      <color attach="background" args={['#f6e7d3']} />
      <ambientLight intensity={1.2} />
      <directionalLight
        position={[4, 6, 3]}
        intensity={2.2}
        castShadow
        shadow-normalBias={0.04}
        shadow-mapSize={1024}
      />
      {COLORS.map((color, level) => (
        <Ring key={color} level={level} color={color} />
      ))}
      <mesh position-y={1.3} castShadow>
        <capsuleGeometry args={[0.15, 2.6, 8, 20]} />
        <meshStandardMaterial color="#d9a066" />
      </mesh>
      <Suspense fallback={null}>
        <Rug />
      </Suspense>
    </Canvas>
  );
}

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
