<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules are about size and traps. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="400"/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="CyclomaticComplexity">
      <property name="max" value="16"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="FinalClass"/>
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="MissingJavadocType"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"><property name="format" value="^(?!.*(Manager|Utils?|Impl)$)[A-Z][A-Za-z0-9]*$"/></module>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
  </module>
</module>
