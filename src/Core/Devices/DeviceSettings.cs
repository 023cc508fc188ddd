using IndexSim.Core.Devices;
using IndexSim.Core.Settings;

namespace IndexSim.Core;

/// <summary>The settings of one kind of device, and its factory.</summary>
public abstract record DeviceSettings : ICheckedSettings
{
    [Setting(
        "Usable size. By default, half as much again as the engine can come to need.",
        Unit.Bytes,
        Min = Size.MiB,
        Max = 1e17
    )]
    public long? Capacity { get; init; }

    [Setting("Purchase price, in prices.currency.", Unit.Number, Kind = FigureKind.Money)]
    public double? Price { get; init; }

    [Setting("The share of its life that it has used already, as smartctl reports it.", Unit.Share)]
    public double Worn { get; init; }

    [Inline]
    public DatasheetFacts Facts { get; init; } = new();

    [Setting("The name under which the drive is sold, for a recommendation. A device file's name is the default.")]
    public string? Product { get; init; }

    /// <summary>
    /// The other settings, and every method but <see cref="BuildArray"/> and <see cref="ArrayCost"/>, are about one
    /// member.
    /// </summary>
    [Inline]
    public ArraySettings Array { get; init; } = new();

    /// <summary>The device that takes the log, if this one does not.</summary>
    public DeviceSettings? LogDevice { get; init; }

    /// <summary>The device that takes an LSM tree's deepest levels, if this one does not.</summary>
    public DeviceSettings? ColdDevice { get; init; }

    /// <summary>
    /// The capacity that the settings give or imply, or null if the device is to be sized for the data.
    /// </summary>
    public virtual long? StatedCapacity() => Capacity;

    /// <summary>
    /// Whether an engine takes it for a disk. Linux reports every device as one unless its driver says otherwise.
    /// </summary>
    public virtual bool IsRotational() => true;

    /// <summary>The largest scale at which a device of this capacity still behaves like the real one.</summary>
    public virtual long MaxScale(long capacity) => long.MaxValue;

    /// <summary>The host bytes that the device is rated to take in its life, or null if it has no rating.</summary>
    public virtual double? Endurance(long capacity) => null;

    /// <summary>
    /// The bytes that its flash can be programmed with, raw capacity times cycles, or null if that is not known.
    /// </summary>
    public virtual double? NandEndurance(long capacity) => null;

    /// <summary>More random reads a second than the device can ever do, or null if no bound is known.</summary>
    public virtual double? MostReadsPerSecond() => null;

    /// <summary>What it costs to have the device for a period, or null if it has no price.</summary>
    public virtual double? Cost(long capacity, Duration period) => Price;

    /// <summary>Each member's capacity in an array of this usable size.</summary>
    public long MemberCapacity(long usable) => Size.Units(usable, Array.DataMembers);

    /// <summary>The <see cref="Cost"/> of all the members of an array of this usable size.</summary>
    public double? ArrayCost(long usable, Duration period) => Array.Count * Cost(MemberCapacity(usable), period);

    public virtual IEnumerable<SettingProblem> Check() => [];

    /// <summary>Figures that are possible but unusual, and how they were read.</summary>
    public virtual IEnumerable<string> Notes() => Facts.Notes();

    /// <summary>The textbook costs of a device of this capacity.</summary>
    public virtual IEnumerable<Formula> Explain(FormulaContext context, long capacity) => [];

    public abstract Device Build(DeviceContext context);

    /// <summary>
    /// The whole array, or the device alone if its count is 1. The context's capacity is the usable size.
    /// </summary>
    public Device BuildArray(DeviceContext context)
    {
        DeviceContext member = context with { Capacity = MemberCapacity(context.Capacity) };
        Device[] members = [.. Enumerable.Range(0, Array.Count).Select(_ => Build(member))];
        Device drives = Array.Count == 1 ? members[0] : new DeviceArray(Array, members, context);
        return Array.ControllerCache > 0 ? new WriteBackCache(drives, Array, context) : drives;
    }
}

/// <summary>What the host lends a device. <paramref name="Capacity"/> is at full size.</summary>
public sealed record DeviceContext(long Capacity, Scale Scale, Clock Clock, RandomStream Random)
{
    /// <inheritdoc cref="Steps.Watcher"/>
    public Action<Picture>? Watcher { get; init; }

    /// <summary>What a network volume shares with the host's others, if that has a limit.</summary>
    public VolumeLink? Link { get; init; }

    /// <summary>Rounded up to a page, so that data which fits the real device fits the miniature.</summary>
    public long ScaledCapacity => Size.RoundUp(Size.Units(Capacity, Scale.Factor), Size.Page);
}
