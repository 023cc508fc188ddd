using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Leveled;

/// <summary>How large each level should be, and which one L0 compacts into.</summary>
internal sealed class LevelTargets(LeveledSettings settings, CompactionContext context)
{
    private readonly double _fanout = context.Lsm.Fanout;
    private readonly ScaledBytes[] _targets = new ScaledBytes[settings.LevelCount];

    public ScaledBytes BaseSize { get; } = context.Shrink(settings.BaseLevelSize);

    public int BaseLevel { get; private set; } = 1;

    /// <summary>The deepest level that a tree no longer needs after it has lost data, or 0.</summary>
    public int LastUnneeded { get; private set; }

    public ScaledBytes this[int level] => _targets[level];

    public void Update(Run[] levels)
    {
        ScaledBytes size = settings.DynamicLevels ? FindBase(levels) : BaseSize;
        for (int level = BaseLevel; level < levels.Length; level++)
        {
            _targets[level] = ScaledBytes.Max(size, BaseSize);
            size *= _fanout;
        }
    }

    // Divides the largest level by the fanout until it is no larger than the base size. A level in use is not skipped.
    private ScaledBytes FindBase(Run[] levels)
    {
        ScaledBytes size = ScaledBytes.Zero;
        int firstUsed = levels.Length - 1;
        for (int level = levels.Length - 1; level > 0; level--)
        {
            size = ScaledBytes.Max(size, levels[level].Bytes);
            if (levels[level].Count > 0)
            {
                firstUsed = level;
            }
        }

        ScaledBytes smallest = BaseSize / _fanout;
        LastUnneeded = 0;
        BaseLevel = levels.Length - 1;
        while (BaseLevel > firstUsed || (BaseLevel > 1 && size > BaseSize))
        {
            BaseLevel--;
            size /= _fanout;
            if (LastUnneeded == 0 && size <= smallest)
            {
                LastUnneeded = BaseLevel;
            }
        }

        return ScaledBytes.Min(ScaledBytes.Max(size, smallest), BaseSize);
    }
}
