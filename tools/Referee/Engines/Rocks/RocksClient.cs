using RocksDbSharp;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>A client, and the writes of its open transaction.</summary>
internal sealed class RocksClient(bool defers) : RealClient(defers), IDisposable
{
    public WriteBatch Batch { get; } = new();

    public void Dispose() => Batch.Dispose();
}
