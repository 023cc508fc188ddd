using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>A part of a store that has background work, such as a buffer pool or an LSM's compactions.</summary>
public interface IStorePart
{
    /// <inheritdoc cref="IStore.WriteRateLimit"/>
    double WriteRateLimit => double.PositiveInfinity;

    /// <inheritdoc cref="IStore.StopShrinkage"/>
    double? StopShrinkage => null;

    /// <inheritdoc cref="IStore.Debt"/>
    long Debt => 0;

    /// <inheritdoc cref="IStore.WriteCycle"/>
    long WriteCycle => 0;

    /// <summary>The log position of the oldest change that is only in memory.</summary>
    long OldestUnsaved => long.MaxValue;

    void Commit() { }

    void EndLoad(bool compact) { }
}
