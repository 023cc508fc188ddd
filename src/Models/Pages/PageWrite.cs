using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>A page to write back. <paramref name="Since"/> is the log position of its oldest change.</summary>
internal readonly record struct PageWrite(PagedFile File, int Page, long Since, Cause Cause);
