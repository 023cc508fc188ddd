using IndexSim.Core.Settings;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>The settings of a policy that chooses which file of a level is compacted next, and its factory.</summary>
public abstract record FilePickerSettings : PolicySettings
{
    public sealed override string Family => "file picker";

    /// <summary>Whether it looks at the flushes that a file came from. They are only tracked if so.</summary>
    public virtual bool NeedsAges => false;

    /// <summary>Makes the picker for one level.</summary>
    public abstract FilePicker Create();

    internal static FilePickerSettings Of(FilePriority priority) =>
        priority switch
        {
            FilePriority.LeastOverlap => new LeastOverlapPicker(),
            FilePriority.RoundRobin => new RoundRobinPicker(),
            FilePriority.Largest => new LargestPicker(),
            FilePriority.Oldest => new OldestPicker(),
            _ => new ColdestPicker(),
        };
}
