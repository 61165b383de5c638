// Edits wait in the browser's storage until the server has them. This hands over those that missed the end.
"use strict";

const unsentKey = (student, code, item) => `autograder-unsaved:${student}:${code}:${item}`;

function stored(action, kind = "localStorage") {
  try {
    return action(window[kind]);
  } catch {
    return null; // Edits then wait in their page alone.
  }
}

// They stay in the storage, in case time is added.
async function sendUnsent(address, proof, edits) {
  let isNew = false;
  for (const batch of inBatches(edits)) {
    const response = await postJson(address, proof, { edits: batch });
    if (!response.ok) throw new Error(response.statusText);
    isNew = (await response.json()).new || isNew;
  }
  return isNew;
}

function* inBatches(edits) {
  const MAX_BATCH = 30000;
  let [batch, size] = [{}, 0];
  for (const [item, { text, edited }] of edits) {
    if (size && size + text.length > MAX_BATCH) {
      yield batch;
      [batch, size] = [{}, 0];
    }
    batch[item] = [text.toWellFormed?.() ?? text, edited];
    size += text.length + 1;
  }
  if (size) yield batch;
}

function postJson(address, proof, body) {
  return fetch(address, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Proof": proof },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(10000),
  });
}

{
  const ended = document.getElementById("ended")?.dataset;
  const { items = [], codes } = JSON.parse(ended?.sheet ?? "{}");
  const editOf = (item) => stored((storage) => JSON.parse(storage.getItem(unsentKey(ended.student, codes[item.split(".")[0]], item))));
  const edits = items.map((item) => [item, editOf(item)]).filter(([, edit]) => edit);
  const send = () => sendUnsent(ended.address, ended.proof, edits).then((isNew) => isNew && location.reload(), () => setTimeout(send, 3000));
  if (edits.length) send();
}
