// Save the file that the server sent. Streamlit may mount this again, so each is saved only once.
export default function ({ data }) {
  window.laidlineHandedOver ??= new Set();
  if (window.laidlineHandedOver.has(data.id)) return;
  window.laidlineHandedOver.add(data.id);
  const bytes = Uint8Array.from(atob(data.base64), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = data.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
