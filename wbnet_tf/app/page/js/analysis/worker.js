// Runs the analysis off the page's thread. This one file is a classic script, because LiteRT loads
// its runtime with `importScripts`, which module workers lack.

let model;
let analysis;

const commands = {
  async load() {
    const { loadModel } = await import("./model.js");
    model = await loadModel();
    return model.metadata;
  },
  async begin({ rateHz, species }) {
    const { Analysis } = await import("./analysis.js");
    // The count of unknown species belongs to the site's own list.
    const isDefault = !species || String(species) === String(model.metadata.selected_species);
    // As in `select_species`, a list of every species is no selection.
    const selected = species?.length === model.metadata.labels.length - 1 ? [] : species;
    const selection = isDefault ? {} : { selected_species: selected, unknown_species_count: 0 };
    analysis = new Analysis({ ...model, metadata: { ...model.metadata, ...selection } }, rateHz);
  },
  push: (block) => analysis.push(block),
  finish: () => analysis.finish(),
};

// One reply for each request, in order.
let queue = Promise.resolve();
onmessage = ({ data: [command, argument] }) => {
  queue = queue
    .then(() => commands[command](argument))
    .then(
      (result) => postMessage({ result }),
      (error) => postMessage({ error: error?.message ?? String(error) }),
    );
};
