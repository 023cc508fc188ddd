namespace IndexSim.Models.Postgres.Heaps;

/// <summary>What an update makes of a row.</summary>
/// <param name="Length">The new value's bytes in the tuple.</param>
/// <param name="ChangedBytes">How many of them, side by side, differ from the old version's.</param>
/// <param name="KeepsKeys">Whether every indexed column stays as it is.</param>
internal readonly record struct RowChange(int Length, int ChangedBytes, bool KeepsKeys);
