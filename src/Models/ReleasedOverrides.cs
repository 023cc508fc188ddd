using IndexSim.Core;

namespace IndexSim.Models;

// Released programs were compiled against these overrides, and a released member is never removed. Each one only passes
// the call on to the settings' planner or textbook. A new model needs nothing here.

public partial record BTreeSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record ClusteredBTreeSettings
{
    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record CopyOnWriteSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record ExtendibleHashSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);
}

public partial record FractalSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record HashTableSettings
{
    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record IndexLogSettings
{
    public override long CoarsestScale(DataSettings data) => base.CoarsestScale(data);

    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record LinearHashSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record LsmEngineSettings
{
    public override long CoarsestScale(DataSettings data) => base.CoarsestScale(data);

    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record NonClusteredBTreeSettings
{
    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record RawSettings
{
    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record RollingLsmSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}

public partial record SiltSettings
{
    public override IEnumerable<Formula> Explain(FormulaContext context) => base.Explain(context);

    public override long MaxScale(DataSettings data) => base.MaxScale(data);

    public override double OverwritesToAge(DataSettings data) => base.OverwritesToAge(data);

    public override double SpaceNeeded(DataSettings data) => base.SpaceNeeded(data);
}
