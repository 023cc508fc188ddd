using System.Buffers.Binary;
using BenchmarkDotNet.Attributes;
using IndexSim.Core;
using RocksDbSharp;

namespace IndexSim.Speed;

/// <summary>
/// Uniform overwrites of a leveled LSM with LevelDB's sizes: in count mode at scale 1, and on real RocksDB.
/// </summary>
public class Overwrites
{
    // These are the values in inserts.json.
    private const int Rows = 1_000_000;
    private const int KeySize = 16;
    private const int ValueSize = 984;
    private const int MemtableSize = 4 * Size.MiB;
    private const int FileSize = 2 * Size.MiB;
    private const int BaseLevelSize = 10 * Size.MiB;

    private const int SimulatedPuts = 2_000_000;
    private const int RealPuts = 200_000;

    private readonly RandomStream _random = new(1, "rows");
    private readonly byte[] _key = new byte[KeySize];
    private readonly byte[] _value = new byte[ValueSize];
    private SteadyCase _case = null!;
    private DirectoryInfo _folder = null!;
    private RocksDb _database = null!;

    [GlobalSetup(Target = nameof(Simulated))]
    public void LoadSimulated() =>
        _case = new SteadyCase(File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "inserts.json")));

    [GlobalSetup(Target = nameof(RealRocksDb))]
    public void LoadReal()
    {
        _folder = Directory.CreateTempSubdirectory("indexsim-rocksdb-");
        DbOptions options = new DbOptions()
            .SetCreateIfMissing()
            .SetCompression(Compression.No)
            .SetWriteBufferSize(MemtableSize)
            .SetTargetFileSizeBase(FileSize)
            .SetMaxBytesForLevelBase(BaseLevelSize)
            .SetLevelCompactionDynamicLevelBytes(false);
        _database = RocksDb.Open(options, _folder.FullName);

        // An ascending load takes seconds. It leaves a tree that is cheaper to compact than an aged one, which favours
        // RocksDB.
        for (int row = 0; row < Rows; row++)
        {
            Put(row);
        }
    }

    [GlobalCleanup(Target = nameof(RealRocksDb))]
    public void DeleteReal()
    {
        _database.Dispose();
        _folder.Delete(recursive: true);
    }

    [Benchmark(Baseline = true, OperationsPerInvoke = SimulatedPuts)]
    public void Simulated() => _case.Run(SimulatedPuts);

    [Benchmark(OperationsPerInvoke = RealPuts)]
    public void RealRocksDb()
    {
        for (int i = 0; i < RealPuts; i++)
        {
            Put(_random.NextBelow(Rows));
        }
    }

    private void Put(long row)
    {
        BinaryPrimitives.WriteInt64BigEndian(_key, row);
        _database.Put(_key, _value);
    }
}
