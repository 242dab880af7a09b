// The deck.gl layer that draws the tiles, in batches that each have one texture and one shape.
import { FRAGMENT, UNIFORMS, VERTEX } from "./shaders.js";

// One vertex, as 32-bit words: x, y and depth, and then five groups of four bytes.
export const WORDS = 8;
const BYTE_GROUPS = ["colour", "look", "first", "second", "paper"];

function createModel(device, { isPoints, isGlyphs }) {
  const groups = BYTE_GROUPS.slice(0, isGlyphs ? 5 : 3);
  const attributes = [
    { attribute: "position", format: "float32x3", byteOffset: 0 },
    ...groups.map((attribute, at) => ({ attribute, format: "unorm8x4", byteOffset: 12 + 4 * at })),
  ];
  const defines = `${isPoints ? "#define POINTS\n" : ""}${isGlyphs ? "#define GLYPHS\n" : ""}`;
  const defined = (source) => source.replace("\n", `\n${defines}`);
  return new luma.Model(device, {
    vs: defined(VERTEX),
    fs: defined(FRAGMENT),
    modules: [UNIFORMS],
    topology: isPoints ? "point-list" : "triangle-list",
    bufferLayout: [{ name: "tiles", stepMode: "vertex", byteStride: 4 * WORDS, attributes }],
    isInstanced: false,
    parameters: { depthWriteEnabled: true, depthCompare: "less-equal", blend: false },
  });
}

// deck.gl arrives after this file does, so the class is made only when it is asked for.
export function createLayer(batchesNow) {
  class TilesLayer extends deck.Layer {
    static layerName = "TilesLayer";

    initializeState() {
      this.state.drawings = new Map();
    }

    finalizeState() {
      for (const { model, buffer } of this.state.drawings.values()) {
        model.destroy();
        buffer?.destroy();
      }
    }

    draw({ renderPass }) {
      for (const batch of batchesNow()) this.drawBatch(renderPass, batch);
    }

    drawBatch(renderPass, batch) {
      const { device } = this.context;
      const { drawings } = this.state;
      if (!drawings.has(batch.name)) drawings.set(batch.name, { model: createModel(device, batch) });
      const drawing = drawings.get(batch.name);
      const { model } = drawing;
      if (drawing.vertices !== batch.vertices) {
        if (!(drawing.buffer?.byteLength >= batch.vertices.byteLength)) {
          drawing.buffer?.destroy();
          drawing.buffer = device.createBuffer({ byteLength: 2 * batch.vertices.byteLength });
          model.setAttributes({ tiles: drawing.buffer });
        }
        drawing.buffer.write(batch.vertices);
        drawing.vertices = batch.vertices;
      }
      if (!batch.isGlyphs) {
        this.state.blank ??= device.createTexture({ format: "r8unorm", width: 1, height: 1 });
        model.setBindings({ atlas: batch.texture ?? this.state.blank });
      }
      model.shaderInputs.setProps({ wall: batch.uniforms });
      model.setVertexCount(batch.vertices.length / WORDS);
      model.draw(renderPass);
    }
  }
  return new TilesLayer({ id: "tiles" });
}
