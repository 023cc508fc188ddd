namespace IndexSim.Core;

/// <summary>The settings of one kind of device, and its factory.</summary>
public abstract record DeviceSettings : ICheckedSettings
{
    [Setting("Usable size. By default, half as much again as the engine can come to need.", Unit.Bytes, Min = Size.MiB, Max = 1e17)]
    public long? Capacity { get; init; }

    [Setting("Purchase price, in any currency.", Unit.Number)]
    public double? Price { get; init; }

    /// <summary>The capacity that the settings give or imply, or null if the device is to be sized for the data.</summary>
    public virtual long? StatedCapacity() => Capacity;

    /// <summary>The largest scale at which a device of this capacity still behaves like the real one.</summary>
    public virtual long MaxScale(long capacity) => long.MaxValue;

    /// <summary>The host bytes that the device is rated to take in its life, or null if it has no rating.</summary>
    public virtual double? Endurance(long capacity) => null;

    public virtual IEnumerable<SettingProblem> Check() => [];

    /// <summary>Figures that are possible but unusual, and how they were read.</summary>
    public virtual IEnumerable<string> Notes() => [];

    public abstract Device Build(DeviceContext context);
}

/// <summary>What the host lends a device. <paramref name="Capacity"/> is at full size.</summary>
public sealed record DeviceContext(long Capacity, Scale Scale, Clock Clock, RandomStream Random)
{
    /// <summary>Rounded up to a page, so that data which fits the real device fits the miniature.</summary>
    public long ScaledCapacity => Size.RoundUp(Size.Units(Capacity, Scale.Factor), Size.Page);
}
