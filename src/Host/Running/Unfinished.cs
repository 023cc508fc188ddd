using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>Operations of one kind that arrived at about the same time, and have not finished.</summary>
internal readonly record struct Unfinished(int Kind, Duration Wait, long Count);
