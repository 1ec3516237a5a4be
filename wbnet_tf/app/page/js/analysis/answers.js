// Mirrors wbnet_tf/inference/answers.py.

import { sum } from "../signal/samples.js";
import { BACKGROUND, EPSILON, UNCERTAIN } from "./decide.js";

const OUTLIER_DENSITY = 1e-3;
const UNIFORM_DENSITY = 1 / Math.log(1000 / 180);
const UNIFORM_SHARE = 0.1;

/** A species may be named like a property of every object, such as `constructor`. */
const lookUp = (table, name) => (Object.hasOwn(table, name) ? table[name] : null);

/** The probability that the species is one that the model knows. */
function computeKnownProbability(meanDensity, metadata) {
  if (metadata.selected_species.length) return 1;
  const density = meanDensity / (metadata.wingbeat_log_sd * Math.sqrt(2 * Math.PI));
  const ratio = ((1 - UNIFORM_SHARE) * density) / UNIFORM_DENSITY + UNIFORM_SHARE;
  const known = (1 - metadata.unknown_prior) * ratio;
  return known / (known + metadata.unknown_prior);
}

/** `shares`, flattened where training lacked such a sex or frequency; the sex; and the above. */
function applyWingbeat(shares, wingbeatHz, metadata) {
  const computeDensity = (centreHz) =>
    Math.exp(-0.5 * (Math.log(wingbeatHz / centreHz) / metadata.wingbeat_log_sd) ** 2);
  let [female, male, seen, unseen] = Array(4).fill(OUTLIER_DENSITY);
  let meanDensity = 0;
  for (const [name, share] of shares) {
    const centreHz = lookUp(metadata.female_wingbeat_hz, name);
    if (!centreHz) continue;
    const asFemale = (1 - metadata.male_prior) * computeDensity(centreHz);
    const asMale = metadata.male_prior * computeDensity(centreHz * metadata.male_wingbeat_ratio);
    const hasMales = metadata.species_with_males.includes(name);
    meanDensity += (asFemale + asMale) / shares.length;
    female += share * asFemale;
    male += share * asMale;
    seen += share * (asFemale + asMale * hasMales);
    unseen += (asMale * !hasMales) / shares.length;
  }
  const novelty = unseen / (seen + unseen - OUTLIER_DENSITY);
  const uniform = 1 / (shares.length + metadata.unknown_species_count);
  const isSure = Math.max(female, male) >= metadata.sex_threshold * (female + male);
  return [
    shares.map(([name, share]) => [name, (1 - novelty) * share + novelty * uniform]),
    isSure ? (female > male ? "female" : "male") : null,
    computeKnownProbability(meanDensity, metadata),
  ];
}

/** The first value of `groups` whose species' `shares` reach `threshold`, or null. */
function findGroup(shares, groups, threshold) {
  for (const [group, members] of Map.groupBy(shares, ([name]) => lookUp(groups, name))) {
    if (group && sum(members.map(([, share]) => share)) >= threshold) return group;
  }
  return null;
}

/**
 * `{label, confidence, detectionProbability, candidates, genus, sex}` for one row of probabilities.
 * A candidate is `{species, probability}`. `wingbeatHz`, `genus` and `sex` may be null.
 */
export function decideAnswer(probabilities, wingbeatHz, metadata) {
  const background = probabilities.at(-1);
  const answer = { detectionProbability: 1 - background, candidates: [], genus: null, sex: null };
  if (1 - background < metadata.insect_threshold) {
    return { ...answer, label: BACKGROUND, confidence: background };
  }
  const { labels, selected_species: selected } = metadata;
  const all = labels.slice(0, -1).map((name, i) => [name, Math.max(probabilities[i], EPSILON)]);
  const insect = sum(all.map(([, weight]) => weight));
  const weights = all.filter(([name]) => !selected.length || selected.includes(name));
  const unknown = (metadata.unknown_species_count * insect) / all.length;
  const total = sum(weights.map(([, weight]) => weight)) + unknown;
  let [shares, sex, known] = [weights.map(([name, weight]) => [name, weight / total]), null, 1];
  if (Object.keys(metadata.female_wingbeat_hz).length && wingbeatHz > 0) {
    [shares, sex, known] = applyWingbeat(shares, wingbeatHz, metadata);
  }

  let covered = 0;
  for (const [species, share] of shares.toSorted((a, b) => b[1] - a[1])) {
    answer.candidates.push({ species, probability: insect * known * share });
    if ((covered += share) >= metadata.candidate_mass) break;
  }
  const [{ species: label, probability: confidence }] = answer.candidates;
  const override = selected.length ? lookUp(metadata.selected_thresholds, label) : null;
  if (confidence >= (override ?? metadata.thresholds[label])) {
    const genus = lookUp(metadata.genera, label);
    return { ...answer, label, confidence, genus, sex: lookUp(metadata.sexes, label) ?? sex };
  }
  return {
    ...answer,
    label: UNCERTAIN,
    confidence,
    genus: findGroup(shares, metadata.genera, metadata.genus_threshold),
    sex: findGroup(shares, metadata.sexes, metadata.sex_threshold) ?? sex,
  };
}
