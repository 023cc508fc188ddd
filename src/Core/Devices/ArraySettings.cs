using IndexSim.Core.Settings;

namespace IndexSim.Core;

public enum RaidLevel
{
    /// <summary>Stripes.</summary>
    Raid0,

    /// <summary>Every member holds all the data.</summary>
    Raid1,

    /// <summary>Stripes over mirrored pairs.</summary>
    Raid10,

    /// <summary>Stripes with one rotating unit of parity in each.</summary>
    Raid5,
}

/// <summary>How identical devices are joined into one. A count of 1 is the device alone.</summary>
public sealed record ArraySettings : ICheckedSettings, IConditionalSettings
{
    [Setting("Identical devices in an array. Capacity and price are each member's.", Min = 1, Max = 256)]
    public int Count { get; init; } = 1;

    [Setting("How an array lays data out: 0, 1, 10 or 5.")]
    public RaidLevel Raid { get; init; } = RaidLevel.Raid0;

    [Setting(
        "The bytes that go to one member of an array before the next. The default is assumed.",
        Unit.Bytes,
        Min = Size.Page,
        Max = Size.GiB
    )]
    public long StripeSize { get; init; } = 256 * Size.KiB;

    [Setting(
        "The size of a RAID controller's write-back cache, with a battery, in front of the drives; 0 for none. "
            + "Writes and syncs end in it, and reach the drives later.",
        Unit.Bytes,
        Max = 1e12
    )]
    public long ControllerCache { get; init; }

    /// <summary>How many members hold each byte of data.</summary>
    public int Copies =>
        Raid switch
        {
            RaidLevel.Raid1 => Count,
            RaidLevel.Raid10 => 2,
            _ => 1,
        };

    /// <summary>The array's usable size, in members.</summary>
    public int DataMembers => Raid == RaidLevel.Raid5 ? Count - 1 : Count / Copies;

    public IEnumerable<SettingProblem> Check()
    {
        string? need = Raid switch
        {
            RaidLevel.Raid1 when Count < 2 => "RAID 1 needs a count of 2 or more.",
            RaidLevel.Raid10 when Count < 4 || Count % 2 == 1 => "RAID 10 needs an even count of 4 or more.",
            RaidLevel.Raid5 when Count < 3 => "RAID 5 needs a count of 3 or more.",
            _ => null,
        };
        if (need is not null)
        {
            yield return new(nameof(Count), need);
        }

        if (StripeSize % Size.Page != 0)
        {
            yield return new(nameof(StripeSize), "Use a multiple of 4 KiB.");
        }
    }

    IEnumerable<string> IConditionalSettings.Timed() => [nameof(ControllerCache)];

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (Count == 1)
        {
            yield return new("count is 1, so there is no array", nameof(StripeSize));
        }
    }
}
