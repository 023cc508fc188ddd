using IndexSim.Core;
using IndexSim.Core.Devices;
using IndexSim.Host.Files;

namespace IndexSim.Host;

/// <summary>The parts of one case, wired together: a store on files on a device, and the tables in it.</summary>
internal sealed class Machine
{
    private readonly VolumeLink _link;

    public Machine(CaseSpec spec, CancellationToken cancellation, Action<Picture>? watcher = null)
    {
        Spec = spec;
        Cancellation = cancellation;
        Scale scale = spec.Scale;
        Cores = new ServerPool("cpu", spec.Host.Cores);
        Steps = new Steps(spec.Host.CpuFor(spec.Engine), scale) { Watcher = watcher };
        Background = new Background(Steps, Clock);
        Memory = new MemoryBudget(
            spec.Host.Memory is { } memory ? scale.Shrink(memory) : null,
            scale.Shrink(spec.Host.CacheFor(spec.Engine, spec.Data)),
            scale
        );
        _link = new VolumeLink(spec.Host.VolumeIops, spec.Host.VolumeThroughput);
        DeviceContext For(long capacity, string name) => new(capacity, scale, Clock, Random(name)) { Link = _link };
        Device = spec.Device.BuildArray(For(spec.Capacity, "device") with { Watcher = watcher });
        LogDevice = spec.Device.LogDevice?.BuildArray(For(spec.LogCapacity, "log device"));
        ColdDevice = spec.Device.ColdDevice?.BuildArray(For(spec.ColdCapacity, "cold device"));
        if (spec.Engine.UsesOsCache() && spec.Host.Memory is not null)
        {
            OsCache = new PageCache(() => Memory.OsCache, Steps, Background, scale);
        }

        Files = new FileSystem(Device, Steps, scale, OsCache)
        {
            IsRotational = spec.Device.IsRotational(),
            Log = LogDevice is null ? null : new FileSystem(LogDevice, Steps, scale, null, "log device"),
            Cold = ColdDevice is null ? null : new FileSystem(ColdDevice, Steps, scale, null, "cold device"),
        };
        Files.Occupy(scale.Shrink(spec.Data.OtherData.Of(spec.Capacity)));
        Store = spec.Engine.Open(
            new StoreContext(spec.Data, scale, Steps, Files, Background, Memory, Space)
            {
                Ghosts = spec.WatchesColdPages ? new GhostList(Steps) : null,
                HasClock = spec.Mode == RunMode.Timed,
            }
        );
        Dataset = spec.Phases[0].Workload.OpenDataset(new DatasetContext(spec.Data, scale, spec.Seed, Store, Steps));
    }

    public CaseSpec Spec { get; }

    public CancellationToken Cancellation { get; }

    public Clock Clock { get; } = new();

    public SpaceGauge Space { get; } = new();

    public ServerPool Cores { get; }

    public Steps Steps { get; }

    public Background Background { get; }

    public MemoryBudget Memory { get; }

    public Device Device { get; }

    public Device? LogDevice { get; }

    public Device? ColdDevice { get; }

    /// <summary>The cores and the parts of the devices, by their names in results.</summary>
    public IEnumerable<(string Name, Resource Resource)> Hardware =>
        [
            (Cores.Name, Cores),
            .. Device.Resources.Concat(_link.Resources).Select(resource => (resource.Name, resource)),
            .. PartsOf(LogDevice, "log"),
            .. PartsOf(ColdDevice, "cold"),
        ];

    public PageCache? OsCache { get; }

    public FileSystem Files { get; }

    public IStore Store { get; }

    public IDataset Dataset { get; }

    /// <summary>The miniature's rows: those loaded, or the key space.</summary>
    public long Rows => Spec.Scale.Shrink(Spec.Data.Rows);

    public RandomStream Random(string name) => new(Spec.Seed, name);

    public void Load()
    {
        var unmeasured = new Tally();
        Store.BeginLoad();
        do
        {
            FinishJobs();
            Steps.Begin(unmeasured, null);
        } while (Dataset.LoadNext());

        Store.EndLoad(Spec.Data.CompactAfterLoad);
        FinishJobs();
        OsCache?.Expire();
        FinishJobs();
        OsCache?.Pages.Clear();
    }

    /// <summary>In count mode, runs what the last operation set off.</summary>
    public void FinishJobs()
    {
        Cancellation.ThrowIfCancellationRequested();
        if (Background.IsWanted)
        {
            Background.Drain();
        }
    }

    /// <summary>
    /// Applies an operation, noting its steps in <paramref name="list"/> unless they are only counted.
    /// </summary>
    public void Apply(PhaseState phase, Operation operation, int client, StepList? list)
    {
        Steps.Begin(phase.Tallies[operation.Kind], list);
        Steps.IsWriting = operation.Writes;
        Steps.Count(Counter.Operations);
        Steps.Statements(phase.LeastStatements);
        phase.Workload.Apply(operation, client);
        Steps.End();
    }

    private static IEnumerable<(string, Resource)> PartsOf(Device? device, string prefix) =>
        from resource in device?.Resources ?? []
        select (prefix + char.ToUpperInvariant(resource.Name[0]) + resource.Name[1..], resource);
}
