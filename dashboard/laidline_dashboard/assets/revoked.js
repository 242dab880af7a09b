// When a link is revoked, Streamlit tries to connect again, is refused, and blames CORS.
// Loading the page afresh clears what it showed, and brings up the gate's own explanation.
if (!window.laidlineRevoked) {
  window.laidlineRevoked = true;
  const plainFetch = window.fetch;

  window.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.headers.has("Laidline-Refused")) return response;
    location.reload();
    return new Promise(() => {});
  };
}
