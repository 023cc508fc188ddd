using IndexSim.Host;
using IndexSim.Host.Measuring;
using IndexSim.Host.Running;
using IndexSim.Models;

namespace IndexSim.Tests;

/// <summary>What must hold for every model, under seeded random histories.</summary>
public class ModelPropertyTests
{
    private const string EveryCall = "'get': 2, 'getAbsent': 1, 'put': 3, 'update': 2, 'insert': 1, 'delete': 1";

    public static TheoryData<string> OrderedEngines => [.. Sim.TinyEngines.Where(Sim.CanScan)];

    public static MatrixTheoryData<string, int> Histories => new(Sim.TinyEngines, [1, 2, 3]);

    public static MatrixTheoryData<string, string> EnginesAndModes => new(Sim.TinyEngines, ["timed", "count"]);

    // SQLite's walAmp counts what it hands to the operating system, which SqliteTests follows to the device.
    public static MatrixTheoryData<string, string> BalancedEnginesAndModes =>
        new(Sim.TinyEngines.Except(SqliteTests.TinyEngines), ["timed", "count"]);

    // Background threads advance a slice at a time in random order, so reads and writes meet jobs in every state.
    [Theory]
    [MemberData(nameof(Histories))]
    public void A_model_agrees_with_a_sorted_dictionary(string engine, int seed)
    {
        const int Keys = 3000;
        const int Calls = 24_000;
        int longestValue = seed == 3 ? 1500 : 120;
        Machine machine = Sim.Load(
            $$"""
            'data': { 'loadOrder': 'none' },
            'host': { 'cache': '16KiB' },
            'engines': [{ {{engine}} }],
            'run': { 'scale': 1 }
            """
        );
        var expected = new SortedList<long, Entry>();
        IIndex index = machine.Store.Open(new IndexSpec("test", 16, longestValue, () => expected.Count));
        var random = new RandomStream(seed, "history");
        var list = new StepList(machine.Clock);
        bool canScan = Sim.CanScan(engine);
        for (int call = 0; call < Calls; call++)
        {
            // The history starts with ascending keys, and has a spell in which deletes empty most of the index.
            bool isAscending = call < Keys / 3;
            bool isEmptying = call is > Calls / 2 and < Calls * 9 / 10;
            long key = Key.At(isAscending ? call : random.NextBelow(Keys));
            double draw = isAscending ? 0 : random.NextShare();
            double puts = isEmptying ? 0.02 : 0.5;
            machine.Steps.Begin(new Tally(), list);
            if (draw < puts)
            {
                var entry = new Entry((int)random.NextBelow(longestValue + 1), (uint)call);
                expected[key] = entry;
                index.Put(key, entry);
            }
            else if (draw < 0.7)
            {
                expected.Remove(key);
                index.Delete(key);
            }
            else if (draw < 0.95 || !canScan)
            {
                Entry? wanted = expected.TryGetValue(key, out Entry want) ? want : null;
                Entry? found = index.Get(key, out Entry got) ? got : null;
                Assert.Equal(wanted, found, EqualityComparer<Entry?>.Default);
            }
            else
            {
                (long, Entry)[] wanted = [.. expected.SkipWhile(row => row.Key < key).Take(20).Select(AsTuple)];
                (long, Entry)[] found = [.. Scan(index, key).Take(20).Select(AsTuple)];
                Assert.Equal(wanted.AsSpan(), found.AsSpan());
            }

            machine.Store.Commit();
            RunRandomSlices(machine, random, list);
            if (call % 1000 == 0)
            {
                ((ISelfChecking)index).CheckInvariants();
            }
        }

        Assert.All(expected, row => Assert.True(index.Get(row.Key, out Entry entry) && entry == row.Value));
    }

    [Theory]
    [MemberData(nameof(BalancedEnginesAndModes))]
    public void Bytes_balance_between_the_model_and_the_device(string engine, string mode)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 3000, 'loadOrder': 'random', 'secondaryIndexes': [{ 'keySize': 8 }] },
            'host': { 'cache': '32KiB' },
            'workload': { 'mix': { {{EveryCall}} }, 'clients': 8 },
            'engines': [{ {{engine}} }],
            'run': { 'mode': '{{mode}}', 'scale': 1 }
            """
        );
        long Accounted() => machine.Device.BytesStored - machine.Files.Padding + ((Store)machine.Store).BufferedBytes;
        long before = Accounted();
        machine.Background.Tally.Clear();
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        TimedRunner? timed = mode == "timed" ? new TimedRunner(machine) : null;
        IRunner runner = timed ?? (IRunner)new CountRunner(machine);
        runner.Run(phase, 20_000);
        timed?.StopClients();
        timed?.FinishJobs();

        Tally total = phase.Total();
        Assert.True(total.DataBytesWritten > total[Counter.BytesPut] / 2);
        Assert.Equal(total.DataBytesWritten + total[Cause.Wal] + total[Cause.Binlog], Accounted() - before);
        Assert.All(machine.Dataset.Indexes.OfType<ISelfChecking>(), index => index.CheckInvariants());
    }

    [Theory]
    [MemberData(nameof(OrderedEngines))]
    public void A_secondary_index_has_one_entry_for_each_row(string engine)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 2000, 'loadOrder': 'none', 'secondaryIndexes': [{ 'keySize': 8 }, { 'keySize': 4 }] },
            'workload': { 'mix': { {{EveryCall}} } }, 'engines': [{ {{engine}} }], 'run': { 'scale': 1 }
            """
        );
        new CountRunner(machine).Run(new PhaseState(machine, machine.Spec.Phases[0], 0), 10_000);

        Assert.InRange(machine.Dataset.LiveRows, 1000, 2000);
        Assert.All(machine.Dataset.Indexes, index => Assert.Equal(machine.Dataset.LiveRows, Scan(index, 0).Count()));
        Assert.All(machine.Dataset.Indexes.OfType<ISelfChecking>(), index => index.CheckInvariants());
    }

    // Pools and arrays still grow now and then, when a job or a queue is the largest so far. A steady allocation would
    // show in every window.
    [Theory]
    [MemberData(nameof(EnginesAndModes))]
    public void A_steady_state_allocates_nothing_per_operation(string engine, string mode)
    {
        const int Operations = 8000;
        string scans = Sim.CanScan(engine) ? ", 'scan': 0.2" : "";
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 3000, 'loadOrder': 'random' }, 'host': { 'cache': '32KiB' }, 'engines': [{ {{engine}} }],
            'devices': [{ 'type': 'nvme-ssd', 'capacity': '64MiB' }],
            'workload': {
              'mix': { 'get': 2, 'put': 2, 'update': 1{{scans}} }, 'distribution': 'zipfian', 'scanLength': 10
            },
            'run': { 'scale': 1 }
            """
        );
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        TimedRunner? timed = mode == "timed" ? new TimedRunner(machine) : null;
        IRunner runner = timed ?? (IRunner)new CountRunner(machine);
        phase.Recorder = new Recorder(machine, phase, timed);
        double perOperation = double.MaxValue;
        for (int window = 0; window < 60 && perOperation >= 1; window++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            runner.Run(phase, Operations);
            perOperation = (GC.GetAllocatedBytesForCurrentThread() - before) / (double)Operations;
        }

        Assert.True(perOperation < 1, $"{perOperation} B an operation in {engine}");
    }

    // Tuples are compared directly, where the assertion would take a pair apart by reflection.
    private static (long, Entry) AsTuple(KeyValuePair<long, Entry> row) => (row.Key, row.Value);

    private static void RunRandomSlices(Machine machine, RandomStream random, StepList list)
    {
        var workers = machine.Background.Workers;
        long slices = random.NextBelow(2 * workers.Count);
        for (long slice = 0; slice < slices; slice++)
        {
            machine.Steps.Begin(machine.Background.Tally, list);
            workers[(int)random.NextBelow(workers.Count)].Work();
        }
    }

    private static IEnumerable<KeyValuePair<long, Entry>> Scan(IIndex index, long from)
    {
        index.Seek(from);
        while (index.Next(out long key, out Entry entry))
        {
            yield return KeyValuePair.Create(key, entry);
        }
    }
}
